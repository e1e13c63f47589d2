import { hasCapability, type Capability } from '../../../../config/azure-upi/pools';
import {
  countsOf,
  workerPoolsOf,
  type PoolSources,
} from '../../../../config/azure-upi/worker-pools';
import { isAtLeast, type MinorVersion } from '../../../../config/install-config/release';
import { UserError } from '../../../../config/problems';

/**
 * Names all that are missing at once, so that following the remedy is enough. It binds only an
 * install: an upgrade keeps what was once built in, and the file's list stays as it was.
 */
export function requireCapabilities(file: PoolSources, release: string): void {
  const { installConfig } = file;
  const hasWorkers = workerPoolsOf(file).some((pool) => countsOf(pool).most > 0);
  // Earlier installers add each of these unasked, or do not insist on it.
  const needs: [name: Capability, from: MinorVersion, isNeeded: boolean][] = [
    ['MachineAPI', '4.14', hasWorkers],
    ['CloudCredential', '4.15', true],
    ['CloudControllerManager', '4.16', true],
    ['Ingress', '4.16', true],
    ['OperatorLifecycleManager', '4.17', hasCapability(installConfig, 'marketplace')],
  ];
  const missing = needs
    .filter(([, from, isNeeded]) => isNeeded && isAtLeast(release, from))
    .map(([name]) => name)
    .filter((name) => !hasCapability(installConfig, name));
  if (missing.length === 0) return;
  throw new UserError(
    `With installConfig.capabilities alone, ${release} cannot install this cluster on Azure. Add ${missing.join(', ')} to additionalEnabledCapabilities.`,
  );
}

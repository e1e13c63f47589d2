import { isAtLeast, type MinorVersion } from '../install-config/release';
import type { CheckContext } from '../kind';
import { hasCapability, type Capability } from './pools';
import type { AzureUpiFile } from './schema';
import { countsOf, workerPoolsOf } from './worker-pools';

/** Names all that are missing at once, so that following the remedy is enough. */
export function checkCapabilities(file: AzureUpiFile, report: CheckContext['report']): void {
  const { installConfig, openshiftVersion } = file;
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
    .filter(([, from, isNeeded]) => isNeeded && isAtLeast(openshiftVersion, from))
    .map(([name]) => name)
    .filter((name) => !hasCapability(installConfig, name));
  if (missing.length === 0) return;
  report(
    ['installConfig', 'capabilities'],
    `With these alone, ${openshiftVersion} cannot install this cluster on Azure.`,
    `Add ${missing.join(', ')} to additionalEnabledCapabilities.`,
  );
}

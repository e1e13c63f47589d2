import type { Finding } from '../../doctor/check';
import type { Arm } from './arm';
import { machinesToCome, type MachineSources } from './doctor/machines';
import { quotaFindings } from './doctor/quota';
import { offeredSizes, sizeFindings } from './doctor/sizes';

export type { MachineSources };

export interface MachineFindings {
  readonly sizes: readonly Finding[];
  readonly quota: readonly Finding[];
}

/** Why Azure would refuse a machine that the cluster has yet to get. */
export async function machineFindings(
  arm: Arm,
  config: MachineSources,
  infraID: string,
): Promise<MachineFindings> {
  const [offered, machines] = await Promise.all([
    offeredSizes(arm, config.installConfig.platform.azure.region),
    machinesToCome(arm, config, infraID),
  ]);
  // A running cluster scales and resizes its own workers, so the file may no longer describe them.
  const weighed = (findings: Finding[]): Finding[] =>
    machines.isRunning ? findings.map((finding) => ({ ...finding, isWarning: true })) : findings;
  return {
    sizes: weighed(sizeFindings(config, machines.groups, offered)),
    quota: weighed(await quotaFindings(arm, config, machines, offered)),
  };
}

/** `machineFindings` as sentences, for a deploy step. */
export async function machineProblems(
  arm: Arm,
  config: MachineSources,
  infraID: string,
): Promise<{ problems: string[]; warnings: string[] }> {
  const { sizes, quota } = await machineFindings(arm, config, infraID);
  const sentences = (areWarnings: boolean): string[] =>
    [...sizes, ...quota]
      .filter(({ isWarning = false }) => isWarning === areWarnings)
      .map(({ message, remedy }) => `${message} ${remedy}`);
  return { problems: sentences(false), warnings: sentences(true) };
}

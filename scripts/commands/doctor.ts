/* eslint-disable @typescript-eslint/no-require-imports -- a command loads only the SDK it uses */
import type { Cluster } from '../../config/cluster-file';
import { runChecks, type Check } from '../doctor/check';
import { report } from '../doctor/report';
import { terraformCheck } from '../doctor/terraform';
import { namedCluster } from '../support/named-cluster';

/** Each kind, and each platform of pre-install, has a module that exports `checks`. */
function cloudChecks({ kind, config }: Cluster): Check[] {
  const cloud = (kind === 'pre-install' ? config.platform : kind).replace(/cloud$|-.*/, '');
  const name = kind === 'pre-install' ? `${cloud}/doctor/pre-install` : `${cloud}/doctor`;
  return (require(`../clouds/${name}`) as { checks(config: object): Check[] }).checks(config);
}

export async function run(stack: string): Promise<void> {
  const outcomes = await runChecks([terraformCheck, ...cloudChecks(namedCluster(stack))]);
  console.log(report(stack, outcomes));
  if (outcomes.some(({ status }) => status === 'fail')) process.exitCode = 1;
}

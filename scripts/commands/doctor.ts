import { runChecks } from '../doctor/check';
import { report } from '../doctor/report';
import { terraformCheck } from '../doctor/terraform';
import { kindTools } from '../kinds';
import { namedClusters } from '../project/named-stack';

export async function run(stack: string): Promise<void> {
  const clusters = await namedClusters(stack);
  const checks = clusters.flatMap((cluster) =>
    kindTools(cluster.kind)
      .checks(cluster)
      .map((check) => (cluster.id ? { ...check, title: `${cluster.id}: ${check.title}` } : check)),
  );
  const outcomes = await runChecks([terraformCheck, ...checks]);
  console.log(report(stack, outcomes));
  if (outcomes.some(({ status }) => status === 'fail')) process.exitCode = 1;
}

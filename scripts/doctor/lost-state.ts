import { lostStateMessage } from '../../constructs/core/lost-state';
import { kindTools } from '../kinds';
import { synthesizeNamed, type StackCluster } from '../project/named-stack';
import { instancesOf, isInCloud, partsOf, Terraform } from '../support/terraform';
import { forEach, once, type Check } from './check';

/** Opening a backend can write to it, so the state is read only if the cloud has the cluster. */
export function lostStateCheck(argument: string, clusters: readonly StackCluster[]): Check {
  const readState = once(async () => {
    const { folder } = await synthesizeNamed(argument);
    return instancesOf(await (await Terraform.open(folder)).state());
  });
  const run: Check['run'] = () =>
    forEach(clusters, async (cluster) => {
      const find = async (): Promise<string | undefined> =>
        kindTools(cluster.kind).recovery?.(cluster).findExisting?.();
      // The cloud's own checks say why it cannot be read.
      const found = await find().catch(() => undefined);
      if (!found || partsOf(cluster, await readState()).some(isInCloud)) return [];
      return [{ message: lostStateMessage(found, cluster.stack) }];
    });
  return { title: 'State', run };
}

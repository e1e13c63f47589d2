import { UserError } from '../../config/problems';
import { kindTools } from '../kinds';
import { namedClusters, oneOf } from '../project/named-stack';

export async function run(stack: string, { out }: { out: string }): Promise<void> {
  const cluster = oneOf(await namedClusters(stack), stack);
  const tools = kindTools(cluster.kind);
  if (!tools.writeAssets)
    throw new UserError(
      `${stack} is of kind ${cluster.kind}. Only a pre-install stack has assets.`,
    );
  tools.writeAssets(cluster, out);
}

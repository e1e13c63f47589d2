import { UserError } from '../../config/problems';
import { kindTools } from '../kinds';
import { oneOf, synthesizeNamed } from '../project/named-stack';
import { SECRET_FLAGS, type SecretName } from '../support/kind-tools';
import { instancesOf, partsOf, Terraform } from '../support/terraform';

export async function run(
  stack: string,
  options: Partial<Record<SecretName, boolean>>,
): Promise<void> {
  const names = (Object.keys(SECRET_FLAGS) as SecretName[]).filter((name) => options[name]);
  if (names.length === 0) {
    throw new UserError(`Name the secret to replace: ${Object.values(SECRET_FLAGS).join(' or ')}.`);
  }
  const { folder, clusters } = await synthesizeNamed(stack);
  const cluster = oneOf(clusters, stack);
  const { rotations } = kindTools(cluster.kind);
  if (!rotations)
    throw new UserError(`${stack} is of kind ${cluster.kind}, which has no secret to rotate.`);
  const state = partsOf(cluster, instancesOf(await (await Terraform.open(folder)).state()));
  for (const name of names) await rotations[name](cluster, state);
}

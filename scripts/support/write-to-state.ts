import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTemporaryFolder } from './temporary-folder';
import type { StateFile, Terraform, TerraformInstance } from './terraform';

type Block = NonNullable<StateFile['resources']>[number] & { provider?: string };

/**
 * Sets values of an instance in the root module, and adds the instance if need be. The next plan
 * reads its other values from the cloud. The state must hold another resource of its provider.
 */
export async function writeToState(
  terraform: Terraform,
  { type, name, index }: TerraformInstance,
  values: Record<string, unknown>,
): Promise<void> {
  const state = (await terraform.state()) as { serial: number; resources: Block[] };
  const blocks = state.resources.filter(({ mode, module }) => mode === 'managed' && !module);
  let block = blocks.find((one) => one.type === type && one.name === name);
  if (!block) {
    const sibling = blocks.find((one) => one.type.split('_')[0] === type.split('_')[0]);
    block = { mode: 'managed', type, name, provider: sibling?.provider, instances: [] };
    state.resources.push(block);
  }
  const instance = block.instances.find((one) => one.index_key === index && !one.deposed);
  if (instance) Object.assign(instance.attributes, values);
  else block.instances.push({ index_key: index, attributes: values });

  // Terraform refuses the push if someone else has written this serial meanwhile.
  state.serial += 1;
  await inTemporaryFolder(async (folder) => {
    const file = join(folder, 'state.json');
    writeFileSync(file, JSON.stringify(state));
    await terraform.run('state', 'push', file);
  });
}

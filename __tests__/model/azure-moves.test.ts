import { fields } from '../../config/azure-upi/fields';
import { Project, succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';
import { ATTRIBUTES } from './azure-attributes';
import { allowedEdits, UNEDITED } from './azure-edits';
import type { Item } from './azure-site';

test('each in-place field has a move in the Azure model, or a reason why not', () => {
  const edited = new Set(Object.keys(allowedEdits).map((name) => name.replace(/:.*/, '')));
  const inPlace = Object.keys(fields).filter((path) => fields[path]!.change === 'in-place');
  expect([...edited, ...Object.keys(UNEDITED)].sort()).toEqual(inPlace.sort());
});

function settableIn({ attributes = {}, block_types: blocks = {} }: Item): string[] {
  const { os_disk: disk, ...others } = blocks;
  return [
    ...Object.keys(attributes).filter(
      (name) => attributes[name].optional || attributes[name].required,
    ),
    ...Object.keys(others),
    ...(disk ? settableIn(disk.block).map((name) => `os_disk.${name}`) : []),
  ];
}

describeWithTools("the provider's schema", () => {
  test('has no attribute of a master or a storage account without a change by hand, or a reason why not', async () => {
    const terraform = { required_providers: { azurerm: { source: 'hashicorp/azurerm' } } };
    const project = new Project({ 'main.tf.json': JSON.stringify({ terraform }) });
    await succeeds(project.run('terraform', ['init']));
    const { stdout } = await succeeds(project.run('terraform', ['providers', 'schema', '-json']));
    const [provider] = Object.values<Item>(JSON.parse(stdout).provider_schemas);
    for (const [type, table] of Object.entries(ATTRIBUTES))
      expect(Object.keys(table).sort()).toEqual(
        settableIn(provider.resource_schemas[type].block).sort(),
      );
  });
});

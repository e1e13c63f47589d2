import { clusterFile } from '../support/synth';
import { edited, reviewOf } from './reviewing';

const file = clusterFile('clusters/azure-upi.yaml');

test('asking for a master to be rebuilt is listed as a loss, and taking that back is not', () => {
  const [asked] = reviewOf(file, (f) => (f.rebuildMasters = ['master-1'])).stacks;
  expect(asked).toMatchObject({
    verdict: 'destroy',
    findings: [{ fields: ['rebuildMasters'], effect: expect.stringContaining('master-1') }],
  });
  const rebuilding = edited(file, (f) => (f.rebuildMasters = ['master-1']));
  expect(reviewOf(rebuilding, (f) => delete f.rebuildMasters).stacks[0]!.findings).toEqual([]);
});

test('a tag shows as its step, and starts no master', () => {
  const [review] = reviewOf(file, (f) => (f.tags = { team: 'web' })).stacks;
  const replaced = review!.resources.filter(({ action }) => action === 'replace');
  expect([review!.verdict, replaced.map(({ step }) => step)]).toEqual([
    'in place',
    ['azure/write-own-tags'],
  ]);
});

test("the masters' size is refused, with the way to change it", () => {
  const [review] = reviewOf(
    file,
    (f) => (f.installConfig.controlPlane.platform.azure.type = 'Standard_D16as_v5'),
  ).stacks;
  expect(review!.findings).toMatchObject([
    { verdict: 'refused', remedy: expect.stringContaining('one at a time') },
  ]);
});

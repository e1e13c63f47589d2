import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { succeeds } from '../support/project';
import { STACK, type Deployment } from './deployment';

export const REMEDY = `recover ${STACK} --lost-state`;

const STATE = `state/${STACK}.tfstate`;

/** Removes the state, and returns its text. */
export function loseState({ project }: Deployment) {
  const text = project.stateText(STACK);
  rmSync(join(project.folder, 'state'), { recursive: true });
  return text;
}

export const putState = ({ project }: Deployment, text: string) => project.write({ [STATE]: text });

export const recoverLost = ({ project }: Deployment) =>
  project.command('recover', STACK, '--lost-state', '--yes');

export const addresses = ({ project }: Deployment) =>
  project.resources(STACK).map(({ address }) => address);

/** Recovers and deploys, and expects that nothing was created, replaced or removed on the way. */
export async function recoverAndDeploy(d: Deployment) {
  const [inventory, start] = [d.cloud.leftovers(), d.cloud.events.length];
  const { output } = await succeeds(recoverLost(d));
  const { planned } = await d.deploy();
  expect(planned.filter((change) => !change.startsWith('update '))).toEqual([]);
  expect(d.cloud.leftovers()).toEqual(inventory);
  const isHarm = (event: string) => /create|delete|remove|replace|resize|install/.test(event);
  expect(d.cloud.events.slice(start).filter(isHarm)).toEqual([]);
  return output;
}

/** Expects a state to be refused both a deploy and a destroy, and puts the present one back. */
export async function expectStopped(d: Deployment, old: string) {
  const [present, start] = [d.project.stateText(STACK), d.cloud.events.length];
  putState(d, old);
  d.edit((file) => (file.deletionProtection = false));
  for (const { code, output } of [await d.apply(), await d.project.destroy(STACK)]) {
    expect([code, output]).toEqual([1, expect.stringContaining('the mark of another state')]);
  }
  expect(d.cloud.events.slice(start)).toEqual([]);
  putState(d, present);
}

/** What the examples take for granted. */
export function prepareAccount({ cloud }: Deployment) {
  cloud.accessTags.push('team:payments');
  cloud.keyInstances.push('11111111-aaaa-4bbb-8ccc-000000000001');
  cloud.groups.push({ id: 'f'.repeat(32), name: 'platform', isDefault: false });
}

/** A colleague's COS instance. Returns how to check that it is still there, and take it away. */
export function addForeignStorage({ cloud }: Deployment, name: string, more: object = {}) {
  const crn = cloud.crn('cloud-object-storage', 'global', cloud.newId());
  const values = { name, crn, state: 'active', resource_group_id: cloud.groups[0]!.id, ...more };
  cloud.store('ibm_resource_instance', crn, values);
  return () => {
    expect(cloud.find('ibm_resource_instance', crn)).toMatchObject(values);
    expect(cloud.tagsOf(crn).user).toEqual([]);
    cloud.remove('ibm_resource_instance', crn);
  };
}

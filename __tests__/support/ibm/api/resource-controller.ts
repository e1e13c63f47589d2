import { ACCOUNT_ID } from '../cloud/catalogue';
import type { Cloud } from '../cloud/cloud';
import { ApiError, type Attributes } from '../cloud/model';
import { createRecord, deleteRecord, recordEvent, updateRecord } from '../cloud/records';
import { planId, readPlanId } from './catalog';
import { KEY_ENDPOINTS } from './keys';
import { page, route } from './router';
import { Waits } from './waits';

const INSTANCE = 'ibm_resource_instance';
const [COS, COS_ID] = [':cloud-object-storage:', 'dff97f5c-bc5e-4455-b470-411c3edbe49c'];

const instanceView = ({ parameters, ...instance }: Attributes) => ({
  ...instance,
  resource_id: instance.service,
  resource_plan_id: planId(instance.service, instance.plan),
  // Without these two, the provider would plan an update for ever.
  last_operation: { type: 'create', state: 'succeeded', async: false },
  plan_history: [
    { resource_plan_id: planId(instance.service, instance.plan), start_date: instance.created_at },
  ],
});

const groupView = ({ id, name, isDefault }: Cloud['groups'][number]) => ({
  id,
  name,
  default: isDefault,
  state: 'ACTIVE',
  account_id: ACCOUNT_ID,
});

/** Resource instances and resource groups. */
export function resourceControllerApi(cloud: Cloud) {
  const waits = new Waits();
  /** The provider waits until it is shown a deleted instance; a 404 would not do. */
  const removed: Attributes[] = [];

  function instanceOf(id: string) {
    const found = [...cloud.all(INSTANCE), ...removed].find((i) => i.id === id || i.guid === id);
    if (!found) throw new ApiError(404, 'not_found', 'Instance not found');
    return found;
  }

  return route(
    cloud,
    ({ status, description }) => ({ status_code: status, message: description }),
    {
      'GET /v2/resource_instances'(call) {
        const matches = cloud
          .all(INSTANCE)
          .filter((values) =>
            ['name', 'guid', 'resource_group_id'].every(
              (key) => !call.query[key] || call.query[key] === values[key],
            ),
          )
          .filter(({ crn }) => call.query.resource_id !== COS_ID || `${crn}`.includes(COS));
        const { items, next } = page(cloud, call, matches, 'start');
        const next_url = next ? next.pathname + next.search : null;
        return { rows_count: items.length, resources: items.map(instanceView), next_url };
      },
      async 'GET /v2/resource_instances/*'(call) {
        if (cloud.keyInstances.includes(call.parts[0]!)) {
          return { guid: call.parts[0], extensions: { endpoints: KEY_ENDPOINTS } };
        }
        await waits.poll(call.parts[0]);
        return instanceView(instanceOf(call.parts[0]!));
      },
      async 'POST /v2/resource_instances'(call) {
        const { name, target, resource_group, resource_plan_id } = call.json();
        const instance = await createRecord(cloud, INSTANCE, {
          name,
          location: target,
          resource_group_id: resource_group,
          ...readPlanId(resource_plan_id!),
        });
        waits.expect(instance.id, () => cloud.attempt(recordEvent(INSTANCE, 'wait', instance)));
        return instanceView(instance);
      },
      async 'PATCH /v2/resource_instances/*'({ parts: [id], json }) {
        const { name, resource_plan_id } = json();
        const plan = resource_plan_id && readPlanId(resource_plan_id).plan;
        return instanceView(await updateRecord(cloud, INSTANCE, id!, { name, plan }));
      },
      async 'DELETE /v2/resource_instances/*'({ parts: [id] }) {
        const instance = instanceOf(id!);
        await deleteRecord(cloud, INSTANCE, id!);
        removed.push({ ...instance, state: 'removed' });
      },
      'GET /v2/resource_groups': ({ query }) => ({
        resources: cloud.groups
          .filter(({ name }) => !query.name || query.name === name)
          .filter(({ isDefault }) => query.default !== 'true' || isDefault)
          .map(groupView),
      }),
      'GET /v2/resource_groups/*'({ parts: [id] }) {
        const group = cloud.groups.find((candidate) => candidate.id === id);
        if (!group) throw new ApiError(404, 'not_found', 'Resource group not found');
        return groupView(group);
      },
    },
  );
}

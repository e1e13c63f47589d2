import { createRecord, deleteRecord, recordEvent, updateRecord } from '../cloud/records';
import type { Context, Resource, ResourceData, Rules } from '../plugin/resource';
import { editOf, retag } from './tags';

interface Particulars {
  readonly rules: Rules;
  /** Arguments that the provider never reads back, so that an import lacks them. */
  readonly unread?: string[];
  /** Whether a removed user tag is deleted from the whole account. */
  readonly deletesTags?: boolean;
  /** The list whose edit an update sends when `access_tags` has changed. */
  readonly editsAccessTagsFrom?: string;
}

const TAG_KINDS = { tags: 'user', access_tags: 'access' } as const;

/** A resource that the cloud stores as it is given. */
export function storedResource(type: string, particulars: Particulars): Required<Resource> {
  const { rules, unread = [], deletesTags, editsAccessTagsFrom = 'access_tags' } = particulars;
  const tagKinds = (data: ResourceData) =>
    Object.entries(TAG_KINDS).filter(([name]) => name in data.values);

  async function read(data: ResourceData, { cloud }: Context) {
    const values = cloud.find(type, data.id);
    if (!values) return data.set({ id: null });
    data.set(Object.fromEntries(Object.entries(values).filter(([key]) => !unread.includes(key))));
    for (const [name, kind] of tagKinds(data)) {
      data.set({ [name]: cloud.tagsOf(data.text('crn'))[kind] });
    }
  }

  async function finish(data: ResourceData, context: Context) {
    for (const [name, kind] of tagKinds(data).filter(([list]) => data.changed(list))) {
      const edit = editOf(data, data.prior && kind === 'access' ? editsAccessTagsFrom : name);
      const target = { crn: data.text('crn'), kind, deletes: deletesTags };
      // The provider only logs a failure to tag.
      await retag(context.cloud, { ...target, ...edit }).catch(() => undefined);
    }
    await read(data, context);
  }

  return {
    rules,
    read,
    async create(data, context) {
      const { cloud, region } = context;
      data.set(await createRecord(cloud, type, data.given(), region));
      await cloud.attempt(recordEvent(type, 'wait', data.values));
      await finish(data, context);
    },
    async update(data, context) {
      const edits = Object.entries(data.values).filter(
        ([name]) => data.changed(name) && !(name in TAG_KINDS),
      );
      // Only a service instance is sent a PATCH for tags alone.
      if (edits.length > 0 || type === 'ibm_resource_instance') {
        await updateRecord(context.cloud, type, data.id, Object.fromEntries(edits));
      }
      await finish(data, context);
    },
    async delete(data, { cloud }) {
      if (cloud.find(type, data.id)) await deleteRecord(cloud, type, data.id);
    },
  };
}

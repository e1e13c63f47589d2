import { ApiError } from '../cloud/model';
import type { Context, Resource, ResourceData, Rules } from '../plugin/resource';
import type { Values } from '../plugin/values';

interface Particulars {
  readonly rules: Rules;
  /** The ID and whatever else the cloud decides. Throws to refuse the request. */
  decide(data: ResourceData, context: Context): Values & { id: string };
  /** Arguments that the provider never reads back, so that an import lacks them. */
  readonly unread?: string[];
  /** What keeps it from being deleted. */
  usedBy?(id: string, context: Context): unknown;
}

const TAG_KINDS = { tags: 'user', access_tags: 'access' } as const;

/** A resource that the cloud stores as it is given. Its events are `<type>.create <name>` and so on. */
export function storedResource(type: string, particulars: Particulars): Resource {
  const { rules, decide, unread = [], usedBy } = particulars;
  const event = (verb: string, data: ResourceData) => `${type}.${verb} ${data.text('name')}`.trim();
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
    for (const [name, kind] of tagKinds(data)) {
      // The provider only logs a failure to tag.
      await context.cloud
        .retag(data.text('crn'), kind, data.oldList(name), data.list(name))
        .catch(() => undefined);
    }
    await read(data, context);
  }

  return {
    rules,
    read,
    async create(data, context) {
      const { cloud } = context;
      await cloud.change(event('create', data), () => {
        const decided = decide(data, context);
        const values = { ...decided, ...data.given(), id: decided.id };
        cloud.store(type, decided.id, values);
        data.set(values);
      });
      await cloud.attempt(event('wait', data));
      await finish(data, context);
    },
    async update(data, context) {
      await context.cloud.change(event('update', data), () => {
        const edits = Object.entries(data.values).filter(([name]) => data.changed(name));
        Object.assign(context.cloud.find(type, data.id)!, Object.fromEntries(edits));
      });
      await finish(data, context);
    },
    async delete(data, context) {
      await context.cloud.change(event('delete', data), () => {
        if (usedBy?.(data.id, context)) throw new ApiError(409, 'in_use', `${data.id} is in use.`);
        context.cloud.remove(type, data.id);
      });
    },
  };
}

import type { Cloud } from '../cloud/cloud';
import {
  attachTags,
  deleteTag,
  detachTags,
  tagKind,
  withoutTags,
  type TagKind,
} from '../cloud/tags';
import type { Context, DataSource, Resource, ResourceData } from '../plugin/resource';
import { TAG } from './patterns';

interface Retagging {
  readonly crn: string;
  readonly kind: TagKind;
  readonly before: string[];
  readonly after: string[];
  /** Deletes each removed tag from the account before it attaches any, as a cluster and COS do. */
  readonly deletes?: boolean;
}

export async function retag(cloud: Cloud, { crn, kind, before, after, deletes }: Retagging) {
  const [removed, added] = [withoutTags(before, after), withoutTags(after, before)];
  if (removed.length > 0) await detachTags(cloud, crn, kind, removed);
  for (const name of deletes ? removed : []) await deleteTag(cloud, name);
  if (added.length > 0) await attachTags(cloud, crn, kind, added);
}

/** The edit of one of a resource's lists of tags. */
export const editOf = (data: ResourceData, name: string) => ({
  before: data.oldList(name),
  after: data.list(name),
});

/** The provider sees only the first page of the account's access tags. */
export function requireAccessTags(tags: unknown, { cloud }: Context) {
  if (!Array.isArray(tags)) return;
  const known = tags.filter((tag) => typeof tag === 'string');
  const absent = withoutTags(known, cloud.accessTags.slice(0, cloud.tagPageSize));
  if (absent.length > 0) throw new Error(`Access tag(s) ${absent.join(' ')} does not exist`);
}

const targetOf = (data: ResourceData) => ({ crn: data.id, kind: tagKind(data.values.tag_type) });

/** Takes on every tag of its kind on the resource, whoever attached it. */
async function read(data: ResourceData, { cloud }: Context) {
  const tags = cloud.tagsOf(data.id)[targetOf(data).kind];
  data.set({ resource_id: data.id, resource_type: '', tags });
}

const TAG_TYPES = { tag_type: ['service', 'access', 'user'] };
const CRN: [RegExp, number] = [/^crn:v1(:[^:]*){8}$|^[0-9]+$/, 1024];

export const resourceTag: Resource = {
  rules: {
    appliedOnce: ['replace'],
    defaults: { replace: false },
    allowed: TAG_TYPES,
    patterns: { tags: TAG, resource_id: CRN },
  },
  read,
  async create(data, context) {
    const crn = data.text('resource_id');
    await retag(context.cloud, { ...targetOf(data), crn, ...editOf(data, 'tags') });
    data.set({ id: crn });
    await read(data, context);
  },
  // It stays with the resource that it was created for, and does nothing for an empty list.
  async update(data, context) {
    if (data.list('tags').length > 0) {
      await retag(context.cloud, { ...targetOf(data), ...editOf(data, 'tags') });
    }
    await read(data, context);
  },
  delete: (data, { cloud }) =>
    retag(cloud, { ...targetOf(data), before: data.list('tags'), after: [] }),
};

export const attachedTags: DataSource = {
  rules: { allowed: TAG_TYPES, patterns: { resource_id: CRN }, defaults: { tag_type: 'user' } },
  async read(data, context) {
    data.set({ id: data.text('resource_id') });
    await read(data, context);
    // The real ID is the time, so it differs at each read.
    data.set({ id: context.cloud.newId('read-') });
  },
};

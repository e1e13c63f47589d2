import type { Cloud } from './cloud';
import { ApiError } from './model';

export type TagKind = 'user' | 'access';

export const tagKind = (name: unknown): TagKind => (name === 'access' ? 'access' : 'user');

const lowered = (tags: string[]) => tags.map((tag) => tag.toLowerCase());

export const withoutTags = (tags: string[], others: string[]) =>
  tags.filter((tag) => !lowered(others).includes(tag.toLowerCase()));

export function attachTags(cloud: Cloud, crn: string, kind: TagKind, names: string[]) {
  return cloud.change(`tags.${kind} ${crn}`, () => {
    const [absent] = kind === 'access' ? withoutTags(names, cloud.accessTags) : [];
    if (absent) throw new ApiError(400, 'bad_request', `The access tag ${absent} does not exist.`);
    const tags = cloud.tagsOf(crn);
    tags[kind] = [...new Set([...tags[kind], ...lowered(names)])];
  });
}

export function detachTags(cloud: Cloud, crn: string, kind: TagKind, names: string[]) {
  return cloud.change(`tags.${kind} ${crn}`, () => {
    const tags = cloud.tagsOf(crn);
    tags[kind] = withoutTags(tags[kind], names);
  });
}

/** Deletes a user tag from the account. */
export function deleteTag(cloud: Cloud, name: string) {
  return cloud.change(`tags.delete ${name}`, () => {
    if (Object.values(cloud.tags).some(({ user }) => user.includes(name.toLowerCase()))) {
      throw new ApiError(400, 'bad_request', `The tag ${name} is still attached to a resource.`);
    }
  });
}

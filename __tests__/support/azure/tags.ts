import { Refusal, type Reply } from './exchange';
import type { Resources } from './resources';
import { same } from './store';

type Tags = Record<string, string>;

export interface TagsBody {
  readonly operation?: string;
  readonly properties?: { readonly tags?: Tags };
}

export function checkTags(tags: Tags) {
  if (Object.keys(tags).length > 50)
    throw new Refusal(400, 'InvalidTag', 'Too many tags. The maximum number of tags is 50.');
  for (const [name, value] of Object.entries(tags)) {
    if (/[<>%&\\?/]/.test(name) || name.length > 512)
      throw new Refusal(400, 'InvalidTagNameCharacters', `The tag name '${name}' is not allowed.`);
    if (value.length > 256)
      throw new Refusal(400, 'InvalidTagValueLength', `The value of tag '${name}' is too long.`);
  }
}

/** Names ignore case and values do not. Delete with an empty value goes by the name alone. */
function applied(current: Tags, operation: string | undefined, given: Tags): Tags {
  const valueFor = (name: string) => Object.entries(given).find(([key]) => same(key, name))?.[1];
  const keep = (test: (name: string, value: string) => boolean) =>
    Object.fromEntries(Object.entries(current).filter(([name, value]) => test(name, value)));
  switch (operation?.toLowerCase()) {
    case 'replace':
      return given;
    case 'merge':
      return { ...keep((name) => valueFor(name) === undefined), ...given };
    case 'delete':
      return keep((name, value) => valueFor(name) !== '' && valueFor(name) !== value);
    default:
      throw new Refusal(400, 'InvalidRequestContent', `Unknown operation '${operation}'.`);
  }
}

/** `<scope>/providers/Microsoft.Resources/tags/default` */
export function serveTags(cloud: Resources, method: string, scope: string, body: TagsBody): Reply {
  if (cloud.world.cloud === 'AzureStackCloud')
    throw new Refusal(
      404,
      'InvalidResourceType',
      "The resource type 'tags' could not be found in the namespace 'Microsoft.Resources'.",
    );
  const resource = cloud.store.get(cloud.get(scope).id)!;
  if (!resource.location)
    throw new Refusal(405, 'HttpMethodIsNotSupported', `${resource.type} does not support tags.`);
  if (method !== 'GET') {
    const operation = method === 'PATCH' ? body.operation : 'Replace';
    const tags = applied(resource.tags ?? {}, operation, body.properties?.tags ?? {});
    checkTags(tags);
    resource.tags = tags;
  }
  const id = `${resource.id}/providers/Microsoft.Resources/tags/default`;
  const properties = { tags: resource.tags ?? {} };
  return {
    status: 200,
    body: { id, name: 'default', type: 'Microsoft.Resources/tags', properties },
  };
}

import { Refusal, type Reply } from './exchange';
import { groupOf, nameOf, same, type Resource } from './store';

export function page(url: URL, items: unknown[], pageSize: number): Reply {
  const start = Number(url.searchParams.get('$skiptoken') ?? 0);
  const next = new URL(url);
  next.searchParams.set('$skiptoken', String(start + pageSize));
  const nextLink = start + pageSize < items.length ? next.href : undefined;
  return { status: 200, body: { value: items.slice(start, start + pageSize), nextLink } };
}

/** The value that an OData filter compares a field with. */
export function filterValue(url: URL, field: string) {
  return new RegExp(`\\b${field} eq '([^']*)'`, 'i').exec(
    url.searchParams.get('$filter') ?? '',
  )?.[1];
}

/** A nested resource is listed as `parent/child`. */
const listedName = (id: string) =>
  id
    .split('/')
    .slice(8)
    .filter((_, index) => index % 2 === 0)
    .join('/') || nameOf(id);

function satisfies(resource: Resource, clause: string) {
  const [, field, operator, value] = /^(\w+) (eq|ne) '([^']*)'$/i.exec(clause) ?? [];
  const actual = new Map([
    ['resourcetype', resource.type],
    ['name', listedName(resource.id)],
    ['location', resource.location],
    ['resourcegroup', nameOf(groupOf(resource.id)!)],
  ]).get(field?.toLowerCase() ?? '');
  if (actual !== undefined) return same(actual, value) === same(operator, 'eq');
  const part = /^substringof\('([^']*)', ?name\)$/i.exec(clause)?.[1];
  if (part !== undefined) return listedName(resource.id).toLowerCase().includes(part.toLowerCase());
  throw new Refusal(
    400,
    'InvalidFilterInQueryString',
    `Invalid $filter '${clause}' specified in the query string.`,
  );
}

/** A generic list: no properties, and no tags either when it is filtered by a tag. */
export function summaries(url: URL, resources: Resource[]) {
  const filter = url.searchParams.get('$filter')?.trim() ?? '';
  const [, tagName, tagValue] =
    /^tagName eq '([^']*)'(?: and tagValue eq '([^']*)')?$/i.exec(filter) ?? [];
  const matches = (resource: Resource) =>
    tagName === undefined
      ? filter
          .split(/ or /i)
          .some((part) =>
            part.split(/ and /i).every((clause) => !clause || satisfies(resource, clause)),
          )
      : Object.entries(resource.tags ?? {}).some(
          ([name, value]) => same(name, tagName) && (tagValue ?? value) === value,
        );
  const expand = url.searchParams.get('$expand') ?? '';
  return resources.filter(matches).map(({ properties, etag, tags, ...rest }) => ({
    ...rest,
    name: listedName(rest.id),
    tags: tagName === undefined ? tags : undefined,
    provisioningState: expand.includes('provisioningState')
      ? properties.provisioningState
      : undefined,
  }));
}

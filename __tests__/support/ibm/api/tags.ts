import type { Cloud } from '../cloud/cloud';
import { attachTags, deleteTag, detachTags, tagKind } from '../cloud/tags';
import { errorList, route, type Call } from './router';

interface TagRequest {
  resources: { resource_id: string }[];
  tag_names: string[];
}

/** Global Tagging and Global Search. */
export function taggingApi(cloud: Cloud) {
  const forEachResource =
    (change: typeof attachTags) =>
    async ({ json, query }: Call) => {
      const { resources, tag_names } = json<TagRequest>();
      for (const { resource_id } of resources) {
        await change(cloud, resource_id, tagKind(query.tag_type), tag_names);
      }
      return { results: resources.map(({ resource_id }) => ({ resource_id, is_error: false })) };
    };

  const exists = (crn: string) =>
    [...cloud.clusters, ...cloud.stored.map(({ values }) => values)].some((r) => r.crn === crn);

  return route(cloud, errorList, {
    'GET /v3/tags'({ query }) {
      const kind = tagKind(query.tag_type);
      const everywhere = kind === 'access' ? cloud.accessTags : [];
      const names = query.attached_to ? cloud.tagsOf(query.attached_to)[kind] : everywhere;
      const offset = Number(query.offset ?? 0);
      const limit = Math.min(Number(query.limit ?? 100), cloud.tagPageSize);
      const items = names.slice(offset, offset + limit).map((name) => ({ name }));
      return { total_count: names.length, offset, limit, items };
    },
    'POST /v3/tags/attach': forEachResource(attachTags),
    'POST /v3/tags/detach': forEachResource(detachTags),
    async 'DELETE /v3/tags/*'({ parts: [name] }) {
      await deleteTag(cloud, name!);
      return { results: [{ provider: 'ghost', is_error: false }] };
    },
    'POST /v3/resources/search'({ json }) {
      if (json().query === 'service_name:portworx') {
        return { limit: 1000, items: cloud.portworx.map((tags) => ({ tags })) };
      }
      const tag = /^tags:"(.+)"$/.exec(json().query ?? '')?.[1];
      if (tag) {
        const crns = Object.keys(cloud.tags).filter((crn) => cloud.tagsOf(crn).user.includes(tag));
        return { limit: 1000, items: crns.filter(exists).map((crn) => ({ crn })) };
      }
      const crn = /^crn:"(.+)"$/.exec(json().query ?? '')?.[1];
      if (!crn) throw new Error('The stand-in searches only by CRN, by tag and for Portworx.');
      const { user, access } = cloud.tagsOf(crn);
      const item = { crn, tags: user, access_tags: access, service_tags: [] };
      return { limit: 10, items: exists(crn) ? [item] : [] };
    },
  });
}

import { ACCOUNT_ID, API_KEY } from '../cloud/catalogue';
import type { Cloud } from '../cloud/cloud';
import { ApiError } from '../cloud/model';
import { ACCESS_TOKEN, page, route, TOKEN_CLAIMS } from './router';

function requireAccount(id: string | undefined) {
  if (id !== ACCOUNT_ID) throw new ApiError(400, 'bad_request', 'account_id is missing or wrong.');
}

export const iamApi = (cloud: Cloud) =>
  route(cloud, ({ code, description }) => ({ errorCode: code, errorMessage: description }), {
    'POST /identity/token'({ request }) {
      if (new URLSearchParams(request.body.toString()).get('apikey') !== API_KEY) {
        throw new ApiError(400, 'BXNIM0415E', 'Provided API key could not be found.');
      }
      return {
        access_token: ACCESS_TOKEN,
        refresh_token: 'not_supported',
        token_type: 'Bearer',
        expires_in: 3600,
        expiration: TOKEN_CLAIMS.exp,
      };
    },
    'GET /v1/apikeys'(call) {
      requireAccount(call.query.account_id);
      const keys = cloud.apiKeys.filter(
        ({ type = 'user' }) => type === (call.query.type ?? 'user'),
      );
      const { items, next } = page(cloud, call, keys, 'pagetoken');
      return { apikeys: items, next: next?.href };
    },
  });

/** Resource instances and resource groups. */
export const resourceControllerApi = (cloud: Cloud) =>
  route(cloud, ({ status, description }) => ({ status_code: status, message: description }), {
    'GET /v2/resource_instances'(call) {
      const matches = cloud
        .all('ibm_resource_instance')
        .filter((values) =>
          ['name', 'guid', 'resource_group_id'].every(
            (key) => !call.query[key] || call.query[key] === values[key],
          ),
        );
      const { items, next } = page(cloud, call, matches, 'start');
      const next_url = next ? next.pathname + next.search : null;
      return { rows_count: items.length, resources: items, next_url };
    },
    'GET /v2/resource_instances/*'({ parts: [id] }) {
      const found = cloud.all('ibm_resource_instance').find((i) => i.id === id || i.guid === id);
      if (!found) throw new ApiError(404, 'not_found', 'Instance not found');
      return found;
    },
    'GET /v2/resource_groups': ({ query }) => ({
      resources: cloud.groups
        .filter(({ name }) => !query.name || query.name === name)
        .filter(({ isDefault }) => query.default !== 'true' || isDefault)
        .map(({ id, name, isDefault }) => ({ id, name, default: isDefault, state: 'ACTIVE' })),
    }),
    'GET /v2/resource_groups/*'({ parts: [id] }) {
      const group = cloud.groups.find((candidate) => candidate.id === id);
      if (!group) throw new ApiError(404, 'not_found', 'Resource group not found');
      return { id, name: group.name, default: group.isDefault, state: 'ACTIVE' };
    },
  });

export const taggingApi = (cloud: Cloud) =>
  route(cloud, ({ code, description }) => ({ errors: [{ code, message: description }] }), {
    'GET /v3/tags'({ query }) {
      const kind = query.tag_type === 'access' ? 'access' : 'user';
      const everywhere = kind === 'access' ? cloud.accessTags : [];
      const names = query.attached_to ? cloud.tagsOf(query.attached_to)[kind] : everywhere;
      const offset = Number(query.offset ?? 0);
      const limit = Number(query.limit ?? 100);
      const items = names.slice(offset, offset + limit).map((name) => ({ name }));
      return { total_count: names.length, offset, limit, items };
    },
  });

import { ROLES } from './catalog';
import { SUBSCRIPTION } from './clouds';
import { Refusal, type Reply } from './exchange';
import { filterValue } from './lists';
import { isWithin, nameOf, same, type Body, type Resource, type Store } from './store';

const TYPE = 'Microsoft.Authorization/roleDefinitions';

/** A role has one ID, under whichever scope it is asked for. */
const idOf = (guid: string) => `${SUBSCRIPTION}/providers/${TYPE}/${guid}`;

const BUILT_IN: Resource[] = Object.entries(ROLES).map(([roleName, name]) => ({
  id: idOf(name),
  name,
  type: TYPE,
  properties: { roleName, type: 'BuiltInRole', assignableScopes: ['/'], permissions: [] },
}));

const rolesIn = (store: Store) => [...BUILT_IN, ...store.all(TYPE)];

const covers = ({ assignableScopes }: Resource['properties'], scope: unknown) =>
  (assignableScopes as string[]).some((one) => one === '/' || isWithin(String(scope), one));

export function checkAssignable(store: Store, { roleDefinitionId, scope }: Resource['properties']) {
  const role = rolesIn(store).find(({ name }) => same(name, nameOf(String(roleDefinitionId))));
  if (!role) throw new Refusal(400, 'RoleDefinitionDoesNotExist');
  if (!covers(role.properties, scope))
    throw new Refusal(400, 'RoleAssignmentScopeNotAssignableToRoleDefinition');
}

/** Built-in and custom roles. */
export function serveRoles(store: Store, method: string, url: URL, body: Body): Reply {
  const name = nameOf(url.pathname);
  if (same(name, 'roleDefinitions')) {
    const wanted = filterValue(url, 'roleName');
    const named = ({ properties }: Resource) => same(String(properties.roleName), wanted);
    return {
      status: 200,
      body: { value: rolesIn(store).filter((role) => !wanted || named(role)) },
    };
  }
  const role = rolesIn(store).find((other) => same(other.name, name));
  const scopesInUse = store
    .all('Microsoft.Authorization/roleAssignments')
    .filter(({ properties }) => same(nameOf(String(properties.roleDefinitionId)), name))
    .map(({ properties }) => properties.scope);
  if (method === 'GET') {
    if (role) return { status: 200, body: role };
    throw new Refusal(404, 'RoleDefinitionDoesNotExist', `The role ${name} does not exist.`);
  }
  if (method === 'DELETE') {
    if (scopesInUse.length > 0) throw new Refusal(409, 'RoleDefinitionHasAssignments');
    store.remove(idOf(name));
    return role ? { status: 200, body: role } : { status: 204 };
  }

  const { properties = {} } = body;
  const isTaken = (other: Resource) =>
    other !== role && same(String(other.properties.roleName), String(properties.roleName));
  if (rolesIn(store).some(isTaken)) throw new Refusal(409, 'RoleDefinitionWithSameNameExists');
  if (!scopesInUse.every((scope) => covers(properties, scope)))
    throw new Refusal(409, 'RoleScopeBeingRemovedContainsAssignments');
  const written = { id: idOf(name), name, type: TYPE, properties };
  store.set(written);
  return { status: 201, body: written };
}

import { createHash } from 'node:crypto';
import { ROLES } from './catalog';
import { ACCOUNT } from './clouds';
import { Refusal } from './exchange';
import { isWithin, nameOf, parentOf, type Store } from './store';

export type Permission = 'r' | 'w' | 'd' | 'l';

/** Owner and Contributor give no access to data: that takes a data role. */
export function checkDataRole(store: Store, scope: string, permission: Permission) {
  const roles = [ROLES['Storage Blob Data Owner'], ROLES['Storage Blob Data Contributor']];
  if ('rl'.includes(permission)) roles.push(ROLES['Storage Blob Data Reader']);
  const isGranted = store
    .all('Microsoft.Authorization/roleAssignments')
    .some(
      ({ id, properties }) =>
        properties.principalId === ACCOUNT.objectId &&
        roles.includes(nameOf(String(properties.roleDefinitionId))) &&
        isWithin(scope, parentOf(id)),
    );
  if (!isGranted)
    throw new Refusal(
      403,
      'AuthorizationPermissionMismatch',
      'This request is not authorized to perform this operation using this permission.',
    );
}

const keyValue = (account: string, start: string, expiry: string) =>
  createHash('sha256')
    .update(`${account} ${Date.parse(start)} ${Date.parse(expiry)}`)
    .digest('base64');

export function delegationKeyXml(account: string, request: string, version: string, now: number) {
  const field = (name: string) => new RegExp(`<${name}>(.*?)</${name}>`).exec(request)?.[1] ?? '';
  const [start, expiry] = [field('Start'), field('Expiry')];
  const left = Date.parse(expiry) - now;
  if (!(left > 0 && left <= 7 * 24 * 3600_000))
    throw new Refusal(
      400,
      'InvalidXmlNodeValue',
      'Expiry must lie within seven days of the current time.',
    );
  const fields = {
    SignedOid: ACCOUNT.objectId,
    SignedTid: ACCOUNT.tenantId,
    SignedStart: start,
    SignedExpiry: expiry,
    SignedService: 'b',
    SignedVersion: version,
    Value: keyValue(account, start, expiry),
  };
  return `<UserDelegationKey>${Object.entries(fields)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join('')}</UserDelegationKey>`;
}

/** Checks the signature, life and permissions of a user-delegation link. */
export function checkDelegatedLink(url: URL, permission: Permission, now: number) {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- slow to load, and rarely needed
  const sdk = require('@azure/storage-blob') as typeof import('@azure/storage-blob');
  const query = Object.fromEntries(url.searchParams) as Record<
    'sp' | 'se' | 'skt' | 'ske' | 'skv' | 'skoid' | 'sktid',
    string
  > &
    Record<string, string | undefined>;
  const account = url.hostname.split('.')[0]!;
  const [, containerName, ...name] = decodeURIComponent(url.pathname).split('/');
  const isBlob = query.sr === 'b';
  const { signature } = sdk.generateBlobSASQueryParameters(
    {
      containerName: containerName!,
      blobName: isBlob ? name.join('/') : undefined,
      permissions: (isBlob ? sdk.BlobSASPermissions : sdk.ContainerSASPermissions).parse(query.sp),
      startsOn: query.st ? new Date(query.st) : undefined,
      expiresOn: new Date(query.se),
      protocol: query.spr as import('@azure/storage-blob').SASProtocol,
      version: query.sv,
    },
    {
      signedObjectId: query.skoid,
      signedTenantId: query.sktid,
      signedStartsOn: new Date(query.skt),
      signedExpiresOn: new Date(query.ske),
      signedService: 'b',
      signedVersion: query.skv,
      value: keyValue(account, query.skt, query.ske),
    },
    account,
  );
  if (signature !== query.sig)
    throw new Refusal(403, 'AuthenticationFailed', 'Signature did not match.');
  const hasStarted = [query.st, query.skt].every((time) => !time || Date.parse(time) <= now);
  if (!hasStarted || [query.se, query.ske].some((time) => Date.parse(time) < now))
    throw new Refusal(
      403,
      'AuthenticationFailed',
      'Signature not valid in the specified time frame.',
    );
  if (!query.sp.includes(permission)) throw new Refusal(403, 'AuthorizationPermissionMismatch');
}

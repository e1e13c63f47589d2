import { createHash, createPublicKey } from 'node:crypto';
import { ISSUER_CONTAINER, OTHER_WAYS } from '../../../../config/azure-upi/credentials';
import { UserError } from '../../../../config/problems';
import type { PublicKey } from '../../../../constructs/azure/install-record';
import type { StoreRef } from '../../../../constructs/azure/step-inputs';
import { exchange } from '../../../support/exchange';
import { NotYet, poll } from '../../../support/poll';
import { API } from '../api-versions';
import type { Arm } from '../arm';
import { accountIdOf } from '../install-record';
import type { Inspection } from './repair';

export const DISCOVERY = '.well-known/openid-configuration';
export const KEY_SET = 'openid/v1/jwks';

const TIMEOUT_MS = 15_000;
const MUST_BE_PUBLIC = `Microsoft Entra must be able to read the issuer, which a policy may prevent. Have it exempted. ${OTHER_WAYS}`;

export function publicHalfOf(signingKey: string): PublicKey {
  const key = createPublicKey(signingKey);
  const { n = '', e = '' } = key.export({ format: 'jwk' });
  // The API server names the key so in each token.
  const der = key.export({ type: 'spki', format: 'der' });
  return { kid: createHash('sha256').update(der).digest('base64url'), n, e };
}

export const discoveryOf = (issuer: string): object => ({
  issuer,
  jwks_uri: `${issuer}/${KEY_SET}`,
  response_types_supported: ['id_token'],
  subject_types_supported: ['public'],
  id_token_signing_alg_values_supported: ['RS256'],
});

export const keySetOf = (key: PublicKey): object => ({
  keys: [{ use: 'sig', kty: 'RSA', alg: 'RS256', ...key }],
});

const accountOf = (store: StoreRef, issuer: string): StoreRef => ({
  ...store,
  storageAccount: new URL(issuer).hostname.split('.')[0] ?? '',
});

/** What Entra would be told. Undefined if this machine cannot reach the account. */
async function statusOf(url: string): Promise<number | undefined> {
  return (await exchange(url, { method: 'HEAD' }, TIMEOUT_MS).catch(() => undefined))?.status;
}

/** Uploads one of the issuer's documents, and makes sure that anyone can read it. */
export async function publish(
  arm: Arm,
  { store, issuer }: { store: StoreRef; issuer: string },
  name: string,
  document: object,
): Promise<void> {
  // A plan only looks, and should not pay for the storage SDK.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { InstallStore } = require('../install-store') as typeof import('../install-store');
  const account = new InstallStore(arm, accountOf(store, issuer));
  const bytes = Buffer.from(JSON.stringify(document));
  const options = { blobHTTPHeaders: { blobContentType: 'application/json' } };
  await account.withAccess(() =>
    account.blob(name, ISSUER_CONTAINER).upload(bytes, bytes.length, options),
  );
  await poll(
    { goal: `${issuer}/${name} to be public`, timeout: '2m', remedy: MUST_BE_PUBLIC },
    async () => {
      const status = await statusOf(`${issuer}/${name}`);
      return status === 200 || new NotYet(status ? `HTTP ${status}` : 'no answer');
    },
  );
}

/** The provider does not notice a firewall on the account, which shuts Entra out too. */
export const inspectFirewall: Inspection = async (arm, { store, issuer }) => {
  if (!issuer) return [];
  type Account = { properties: { networkAcls?: { defaultAction?: string } } };
  const isClosed = (account?: Account): boolean =>
    account?.properties.networkAcls?.defaultAction === 'Deny';
  const id = accountIdOf(arm, accountOf(store, issuer));
  if (!isClosed(await arm.get<Account>(id, API.storage))) return [];
  const run = async (): Promise<void> => {
    const properties = { networkAcls: { defaultAction: 'Allow' } };
    if (isClosed(await arm.patch<Account>(id, API.storage, { properties })))
      throw new UserError(`The firewall of ${id} stays on. ${MUST_BE_PUBLIC}`);
  };
  return [{ what: "public access through the issuer's firewall", run }];
};

/** Only a missing document is put back, since an administrator may have rotated the signing key. */
export const inspectIssuer: Inspection = async (arm, { store, issuer }, { publicKey }) => {
  if (!issuer || !publicKey) return [];
  const documents = Object.entries({
    [DISCOVERY]: discoveryOf(issuer),
    [KEY_SET]: keySetOf(publicKey),
  });
  const statuses = await Promise.all(documents.map(([name]) => statusOf(`${issuer}/${name}`)));
  return documents
    .filter((_, position) => statuses[position] === 404)
    .map(([name, document]) => ({
      what: `${issuer}/${name}`,
      run: () => publish(arm, { store, issuer }, name, document),
    }));
};

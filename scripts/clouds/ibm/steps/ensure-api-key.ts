import pRetry from 'p-retry';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AccountTarget } from '../../../../constructs/ibm/step-inputs';
import { BACKOFF, RequestError, unlessStatus } from '../request';
import { IbmSession } from '../session';

interface ApiKey {
  readonly name: string;
  readonly description?: string;
}

const REPLICATION_MS = 10_000;

/**
 * A cluster that creates the containers API key itself can fail while IAM replicates it. All
 * clusters of a region and resource group share that key, so an existing one is never reset.
 */
export async function run({ region, resourceGroupId }: AccountTarget): Promise<void> {
  const session = new IbmSession(region);
  const query = { account_id: await session.accountId(), scope: 'account', pagesize: '100' };
  const listKeys = (type: string): Promise<ApiKey[]> =>
    session.list('iam', '/v1/apikeys', 'apikeys', { ...query, type });
  const isTheKey = ({ name, description = '' }: ApiKey): boolean =>
    name === 'containers-kubernetes-key' &&
    description.includes(region) &&
    description.includes(resourceGroupId);
  const isMissing = async (): Promise<boolean> => {
    const keys = await unlessStatus(403, Promise.all(['user', 'serviceid'].map(listKeys)));
    if (!keys) console.log("The account's keys cannot be listed, so IBM Cloud will see to it.");
    return keys !== undefined && !keys.flat().some(isTheKey);
  };

  if (!(await isMissing())) return;
  console.log(`Creating the containers API key for ${region} and group ${resourceGroupId}.`);
  const headers = { 'x-region': region, 'x-auth-resource-group': resourceGroupId };
  await pRetry(
    async (attempt) => {
      // A call whose reply was lost may have created the key all the same.
      if (attempt > 1 && !(await isMissing())) return;
      await session.call('containers', '/v1/keys', { method: 'POST', headers, retries: 0 });
    },
    {
      ...BACKOFF,
      onFailedAttempt: (error) => {
        if (!(error instanceof RequestError && error.isTransient)) throw error;
      },
    },
  );
  await sleep(REPLICATION_MS);
}

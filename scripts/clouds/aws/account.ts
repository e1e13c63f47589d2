import { STS } from '@aws-sdk/client-sts';
import type { AwsAccess } from '../../../config/shared-tags/aws';
import { call, clientSettings } from './connection';

/** The account that the credentials belong to, in words. Asking needs no permission. */
export async function accountOf(access: AwsAccess): Promise<string> {
  const sts = new STS(clientSettings(access, 'sts'));
  const { Account } = await call('sts:GetCallerIdentity', 'these credentials', () =>
    sts.getCallerIdentity({}),
  );
  return `the AWS account ${Account}`;
}

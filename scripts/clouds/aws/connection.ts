import { NodeHttpHandler } from '@smithy/node-http-handler';
import pRetry from 'p-retry';
import { ProxyAgent } from 'proxy-agent';
import { messageOf, UserError } from '../../../config/problems';
import type { AwsAccess, AwsService } from '../../../config/shared-tags/aws';

/** The SDK backs off between attempts, after throttling and outages only. */
const MOST_ATTEMPTS = 8;

export interface ClientSettings {
  readonly region: string;
  readonly endpoint?: string;
  readonly maxAttempts: number;
  readonly requestHandler: NodeHttpHandler;
}

/** The SDK picks the partition's hosts from the region, and credentials from the environment. */
export function clientSettings(access: AwsAccess, service: AwsService): ClientSettings {
  const agent = new ProxyAgent();
  return {
    region: access.region,
    endpoint: access.endpoints?.[service],
    maxAttempts: MOST_ATTEMPTS,
    requestHandler: new NodeHttpHandler({
      httpAgent: agent,
      httpsAgent: agent,
      requestTimeout: 60_000,
      throwOnRequestTimeout: true,
    }),
  };
}

/** A request that AWS refused. `code` is AWS's own, such as `NoSuchEntity`. */
export class AwsError extends UserError {
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

const codeOf = (error: unknown): string => (error as Partial<Error>).name ?? '';

/**
 * Makes one request.
 *
 * @param action the permission that it needs, such as `iam:TagRole`
 * @param subject such as `the role worker`
 */
export async function call<Result>(
  action: string,
  subject: string,
  send: () => Promise<Result>,
): Promise<Result> {
  try {
    return await pRetry(send, {
      retries: 5,
      // IAM's answer to two writes at once, which the SDK does not retry.
      onFailedAttempt: (error) => {
        if (!codeOf(error).startsWith('ConcurrentModification')) throw error;
      },
    });
  } catch (error) {
    if (error instanceof AwsError) throw error;
    const code = codeOf(error);
    const remedy = /AccessDenied|Unauthorized/.test(code)
      ? ` Grant the permission ${action} and try again.`
      : '';
    throw new AwsError(
      `${action} failed for ${subject}: ${code}: ${messageOf(error)}${remedy}`,
      code,
    );
  }
}

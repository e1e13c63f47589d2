import type { PipelinePolicy } from '@azure/core-rest-pipeline';

export const REQUEST_TIMEOUT_MS = 120_000;

/** By themselves, the Azure SDKs wait for a reply for ever. */
export function withDeadline<Request extends { abortSignal?: unknown }>(request: Request): Request {
  return Object.assign(request, { abortSignal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
}

const policy: PipelinePolicy = {
  name: 'deadline',
  sendRequest: (request, next) => next(withDeadline(request)),
};

/** Options for a credential. */
export const WITH_DEADLINE = { additionalPolicies: [{ policy, position: 'perRetry' as const }] };

/* eslint-disable @typescript-eslint/no-require-imports -- a run loads only what it uses */
import type { CloudTools } from '../../support/kind-tools';

export const cloud: CloudTools = {
  steps: () => (require('./steps') as typeof import('./steps')).steps,
  reads: () => (require('./reads') as typeof import('./reads')).reads,
  review: () => ({ providerRules: { aws_ec2_tag: { updated: ['value'] } } }),
};

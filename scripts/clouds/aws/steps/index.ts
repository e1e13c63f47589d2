/* eslint-disable @typescript-eslint/no-require-imports -- a step loads only its own code */
import { awsSteps } from '../../../../constructs/aws/steps';
import { stepTable } from '../../../support/step-table';

export const steps = stepTable(awsSteps, {
  'check-tags': () => require('./check-tags') as typeof import('./check-tags'),
  'check-untag': () => require('./check-untag') as typeof import('./check-untag'),
  tag: () => require('./tag') as typeof import('./tag'),
  untag: () => require('./untag') as typeof import('./untag'),
});

/* eslint-disable @typescript-eslint/no-require-imports -- a step loads only its own code */
import { azureSteps } from '../../../../constructs/azure/steps';
import { stepTable } from '../../../support/step-table';

export const steps = stepTable(azureSteps, {
  'check-tags': () => require('./check-tags') as typeof import('./check-tags'),
  tag: () => require('./tag') as typeof import('./tag'),
  untag: () => require('./untag') as typeof import('./untag'),
});

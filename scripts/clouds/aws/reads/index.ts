/* eslint-disable @typescript-eslint/no-require-imports -- a read loads only its own code */
import { awsReads } from '../../../../constructs/aws/steps';
import { readTable } from '../../../support/read-table';

export const reads = readTable(awsReads, {
  tags: () => require('./tags') as typeof import('./tags'),
});

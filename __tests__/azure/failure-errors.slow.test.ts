import { describeErrors } from './failure-errors';

describeErrors('the same machine', 'public');

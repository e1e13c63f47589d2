import { describeErrors } from './failure-errors';

describeErrors('a fresh clone', 'existing-network');

import { startIbmWorld } from './ibm-world';
import { describeModel } from './model';

describeModel('ibm-roks', startIbmWorld, { seed: 2010, rounds: 2 });

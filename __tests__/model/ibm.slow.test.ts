import { startIbmWorld } from './ibm-world';
import { describeModel } from './model';

describeModel('ibm-roks', startIbmWorld, { seed: 1998, rounds: 2 });

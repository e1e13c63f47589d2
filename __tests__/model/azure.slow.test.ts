import { startAzureWorld } from './azure-world';
import { describeModel } from './model';

describeModel('azure-upi', startAzureWorld, { seed: 2127, rounds: 2 });

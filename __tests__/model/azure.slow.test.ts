import { startAzureWorld } from './azure-world';
import { describeModel } from './model';

describeModel('azure-upi', startAzureWorld, { seed: 1, rounds: 2 });

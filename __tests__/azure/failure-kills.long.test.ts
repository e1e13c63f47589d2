import { describeKills } from './failure-kills';

describeKills('the same machine', 'public');

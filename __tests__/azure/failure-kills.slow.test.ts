import { describeKills } from './failure-kills';

describeKills('a fresh clone', 'existing-network');

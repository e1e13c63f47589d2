import { describeInstall, gitUrl } from './installing';

describeInstall('a git URL', gitUrl);

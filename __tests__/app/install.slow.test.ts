import { describeInstall, tarball } from './installing';

describeInstall('a tarball', tarball);

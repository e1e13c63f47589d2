import { synthesizeProject } from './scripts/support/project';
import { runMain } from './scripts/support/run-main';

runMain(synthesizeProject);

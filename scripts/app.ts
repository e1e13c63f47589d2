import { runMain } from './support/run-main';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- loading it is running it
runMain(() => void require('../main'));

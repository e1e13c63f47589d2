require('./load')('scripts/app');

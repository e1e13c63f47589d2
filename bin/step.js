require('./load')('scripts/step');

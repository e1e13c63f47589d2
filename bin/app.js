require('./load')('main');

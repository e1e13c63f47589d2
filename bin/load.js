const { existsSync } = require('node:fs');
const { join } = require('node:path');

// cdktf calls a function that Node 22 deprecates, and its CLI shows the warning as an error.
process.noDeprecation = true;

// A checkout runs its TypeScript. The installed package has only dist/.
const root = join(__dirname, '..');
const isCheckout = existsSync(join(root, 'main.ts'));
if (isCheckout) require('./typescript');

module.exports = (name) => require(join(root, isCheckout ? '.' : 'dist', name));

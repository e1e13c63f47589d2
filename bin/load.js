const { existsSync } = require('node:fs');
const { join } = require('node:path');

// A checkout runs its TypeScript. The installed package has only dist/.
const root = join(__dirname, '..');
const isCheckout = existsSync(join(root, 'main.ts'));
if (isCheckout) require('./typescript');

module.exports = (name) => require(join(root, isCheckout ? '.' : 'dist', name));

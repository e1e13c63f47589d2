const { existsSync } = require('node:fs');
const { join } = require('node:path');

// A checkout runs its TypeScript directly, so no build can go stale. The package ships only dist/.
const root = join(__dirname, '..');
const isCheckout = existsSync(join(root, 'main.ts'));
if (isCheckout) require('tsx/cjs');

module.exports = (name) => require(join(root, isCheckout ? '.' : 'dist', name));

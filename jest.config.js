const shared = {
  testEnvironment: 'node',
  transform: {
    '\\.[jt]s$': [
      '@swc/jest',
      { jsc: { target: 'es2022', transform: { useDefineForClassFields: false } } },
    ],
  },
  // Jest cannot require an ES module the way Node does.
  transformIgnorePatterns: ['/node_modules/(?!@exodus/bytes/)'],
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
  globalSetup: '<rootDir>/__tests__/support/install-tools.ts',
};

module.exports = {
  // The long tests mostly wait for Terraform, so more workers than cores pays off.
  maxWorkers: 3,
  testTimeout: 600_000,
  projects: [
    {
      ...shared,
      displayName: 'quick',
      testMatch: ['<rootDir>/__tests__/**/*.test.ts', '!**/*.@(slow|long).test.ts'],
    },
    { ...shared, displayName: 'slow', testMatch: ['<rootDir>/__tests__/**/*.slow.test.ts'] },
    { ...shared, displayName: 'long', testMatch: ['<rootDir>/__tests__/**/*.long.test.ts'] },
    { ...shared, displayName: 'bench', testMatch: ['<rootDir>/__tests__/**/*.bench.ts'] },
  ],
};

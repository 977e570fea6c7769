export default {
  testEnvironment: 'node',
  roots: ['<rootDir>/tests'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '^.+\\.ts$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2023' } }] },
  globalSetup: '<rootDir>/tests/support/global-setup.js',
  testTimeout: 60_000,
  // Most tests wait on a desktop, so even two cores keep three of them busy.
  maxWorkers: 3,
};

const typescript = {
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
};

export default {
  testTimeout: 60_000,
  projects: [
    {
      ...typescript,
      displayName: 'offline',
      testMatch: ['<rootDir>/test/**/*.test.ts'],
      testPathIgnorePatterns: ['<rootDir>/test/(browser|services)/'],
    },
    { ...typescript, displayName: 'browser', testMatch: ['<rootDir>/test/browser/**/*.test.ts'] },
    { ...typescript, displayName: 'services', testMatch: ['<rootDir>/test/services/**/*.test.ts'] },
  ],
};

const typescript = {
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
};

/** The store's contract: these pass on SQLite in `offline`, and on PostgreSQL in `on-postgres`. */
const contract = [
  'store/contract',
  'engine/{crash-loop,durability,finally,owed-cleanups}',
  'gateway/{approvals,budget,lookups,policies}',
  'slack/delivery',
  'features/alerts/{alerts,identity,levels,pages,room,storms,unconfirmed}',
  'features/audit/{record,search}',
  'features/insights/{figures,overview}',
  'features/{autonomy,broken-files,pauses,schedules}/*',
];

export default {
  // Only ends a test that hangs. .ci/run shares two cores between two suites.
  testTimeout: 240_000,
  // Most tests wait on child processes, and ES modules are never unloaded from a worker.
  maxWorkers: 2,
  workerIdleMemoryLimit: '1GB',
  projects: [
    {
      ...typescript,
      displayName: 'offline',
      testMatch: ['<rootDir>/test/**/*.test.ts'],
      testPathIgnorePatterns: ['<rootDir>/test/(browser|faults|services)/'],
    },
    { ...typescript, displayName: 'browser', testMatch: ['<rootDir>/test/browser/**/*.test.ts'] },
    { ...typescript, displayName: 'faults', testMatch: ['<rootDir>/test/faults/**/*.test.ts'] },
    { ...typescript, displayName: 'services', testMatch: ['<rootDir>/test/services/**/*.test.ts'] },
    {
      ...typescript,
      displayName: 'on-postgres',
      globals: { STATE_IN_POSTGRES: true },
      testMatch: contract.map((name) => `<rootDir>/test/${name}.test.ts`),
    },
  ],
};

import config from '../../jest.config.js';

export default {
  ...config.projects.find(({ displayName }) => displayName === 'services'),
  testTimeout: config.testTimeout,
  testMatch: ['<rootDir>/kubernetes.opt-in.ts'],
};

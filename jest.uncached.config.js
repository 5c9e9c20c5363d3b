// The in-process suites with caches that remember nothing. No result may depend on a cache.
import config from './jest.config.js';

export default {
  ...config,
  testPathIgnorePatterns: ['/__tests__/e2e/'],
  moduleNameMapper: { '/cache\\.ts$': '<rootDir>/__tests__/support/no-cache.js' },
};

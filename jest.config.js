export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.js'],
  roots: ['<rootDir>/__tests__'],
  testTimeout: 60_000,
  // Jest's default leaves one core idle, which doubles the time on two.
  maxWorkers: '100%',
  extensionsToTreatAsEsm: ['.ts'],
  // Node strips the types.
  transform: {},
};

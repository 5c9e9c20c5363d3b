// Replaces src/core/cache.ts under `npm run jest:uncached`.
export const memoizeInSession = (compute) => compute;

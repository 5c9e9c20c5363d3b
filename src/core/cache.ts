// Caches never affect results; `npm run jest:uncached` runs the tests without them.
import { findSessionState } from './session-state.ts';

interface Store<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/**
 * Memoizes the pure, module-level function `compute`. An object key is held weakly for the whole session, and any other
 * key until the request ends.
 */
export function memoizeInSession<K, V>(compute: (key: K) => V): (key: K) => V {
  return (key) => {
    const state = findSessionState();
    if (!state) return compute(key);
    const isObjectKey = typeof key === 'object';
    const stores = isObjectKey ? state.weakStores : state.stores;
    let store = stores.get(compute) as Store<K, V> | undefined;
    if (!store) {
      store = isObjectKey ? new WeakMap<K & object, V>() : new Map<K, V>();
      stores.set(compute, store);
    }
    const cached = store.get(key);
    if (cached !== undefined || store.has(key)) return cached as V;
    const result = compute(key);
    store.set(key, result);
    return result;
  };
}

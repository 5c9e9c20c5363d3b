/** Keys that a report may omit. */
const OPTIONAL_KEYS = new Set(['edits', 'enforced', 'fix', 'installable', 'reason', 'resolution']);

/** Keys that `await`, `JSON.stringify` and Jest's matchers probe on any object. */
const PROBED_KEY = /^(?:then|toJSON|asymmetricMatch|nodeType|tagName|hasAttribute|length|size)$|^[$@_]/;

const throwOnMissingKey = {
  get(target, key) {
    if (key in target || typeof key === 'symbol' || OPTIONAL_KEYS.has(key) || PROBED_KEY.test(key)) return target[key];
    throw new Error(`There is no key "${key}" among ${Object.keys(target).join(', ')}.`);
  },
};

/**
 * Returns a deep copy of `value` that throws when a missing key is read, so that no test passes by comparing undefined
 * with undefined.
 */
export function createStrictCopy(value, parentKey) {
  if (Array.isArray(value)) return value.map((item) => createStrictCopy(item));
  if (value === null || typeof value !== 'object') return value;
  const copy = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, createStrictCopy(item, key)]));
  // `hosts` has a key only for each host that applies.
  return parentKey === 'hosts' ? copy : new Proxy(copy, throwOnMissingKey);
}

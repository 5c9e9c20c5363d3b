// Generates every single mutation of each fixture.
import { FIXTURES } from './fixtures.js';

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

function listStringReplacements(text, key) {
  const replacements = { number: 5, empty: '', words: 'two words', list: [text] };
  if (key === 'name') Object.assign(replacements, { slash: 'a/b', at: 'a@b', colon: 'a:b', accent: 'é', upper: 'A_b' });
  if (!text.startsWith('./')) return replacements;
  const paths = { bare: text.slice(2), parent: `./../${text.slice(2)}`, missing: text.replace('./', './no-') };
  return { ...replacements, ...paths, directory: './extra', file: './guides/draft/SKILL.md', dot: '.' };
}

/** Returns the values that replace `value`, by mutation name. `undefined` deletes the key. */
function listReplacements(value, key) {
  if (typeof value === 'string') return listStringReplacements(value, key);
  if (typeof value === 'number') return { string: String(value), negative: -1, zero: 0, fraction: 1.5 };
  if (Array.isArray(value)) return { object: {}, number: 5, empty: [], unwrapped: value[0] ?? 'text' };
  if (!isObject(value)) return { string: String(value), number: 5 };
  const [[firstKey, firstValue] = []] = Object.entries(value);
  const renamed = firstKey && { renamed: { ...value, [firstKey]: undefined, 'odd key': firstValue } };
  return { string: 'text', list: [value], extended: { ...value, unknownKey: true }, ...renamed };
}

/** Yields `[name, mutatedValue]` for each mutation of `value` or of one of its descendants. */
function* mutateValue(value, key) {
  yield* Object.entries({ ...listReplacements(value, key), null: null }).map(([name, item]) => [` ${name}`, item]);
  if (typeof value !== 'object' || value === null) return;
  for (const [childKey, child] of Object.entries(value)) {
    if (isObject(value)) yield [`.${childKey} deleted`, { ...value, [childKey]: undefined }];
    for (const [name, item] of mutateValue(child, childKey)) {
      yield [`.${childKey}${name}`, isObject(value) ? { ...value, [childKey]: item } : value.with(childKey, item)];
    }
  }
}

/** Returns `{ id, file, value, isControl }` for each fixture and each of its mutations. */
export const generateCases = () =>
  Object.entries(FIXTURES).flatMap(([fixtureName, { file, value, pinned }]) =>
    [[' unchanged', value], ...mutateValue(value)].map(([name, item], index) => ({
      id: fixtureName + name,
      file,
      value: isObject(item) ? { ...pinned, ...item } : item,
      isControl: index === 0,
    })),
  );

import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { formatJson, generateJsonChunks } from '../../src/reporters/json.ts';

test('the chunks of a report add up to its JSON text', () => {
  const item = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('##[group]', '\u202E'));
  const field = fc.oneof(item, fc.constant(undefined), fc.array(item, { maxLength: 50, size: 'max' }));
  return fc.assert(
    fc.property(fc.dictionary(fc.stringMatching(/^[a-z]{1,8}$/), field, { maxKeys: 4 }), (report) => {
      for (const document of [report, { runs: [undefined, report, []], version: 1 }]) {
        expect([...generateJsonChunks(document)].join('')).toBe(formatJson(document));
      }
    }),
    { seed: 1 },
  );
});

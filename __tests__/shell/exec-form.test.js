import { expect } from '@jest/globals';
import * as fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { formatExecForm } from '../../src/shell/quoting.ts';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';
import { testOnUnix } from '../support/platform.js';

const FRAGMENTS = [...'a \t\n\'"\\`*?~#;&|<>()[]=/é', '$ROOT/', '${ROOT}', '${UNSET:-b c}'];
const wordArbitrary = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 5 }).map((fragments) => fragments.join(''));
const expandPlaceholders = (word) => word.replaceAll('${ROOT}', '/root').replaceAll('${UNSET:-b c}', 'b c');

testOnUnix('needs sh')('sh receives each argument unchanged, except that placeholders expand', () =>
  fc.assert(
    fc.property(fc.array(wordArbitrary, { minLength: 1, maxLength: 20 }), (args) => {
      const code = formatExecForm('printf', ['%s\\0', ...args]);
      // HOME is `~`, because the analysis keeps a leading tilde as the home directory.
      const output = execFileSync('/bin/sh', ['-c', code], { encoding: 'utf8', env: { ROOT: '/root', HOME: '~' } });
      expect(output.split('\0').slice(0, -1)).toEqual(args.map(expandPlaceholders));
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 50 },
  ),
);

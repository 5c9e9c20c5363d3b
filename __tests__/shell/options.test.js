import { parseArgs } from 'node:util';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseArguments } from '../../src/shell/options.ts';

test.each(['-C web', '-Cweb', '-C=web', '-sC web', '--directory web', '--directory=web'])(
  'the value of %s is web',
  (options) => {
    const parsedArguments = parseArguments(`${options} lint`.split(' '), 'C directory');
    expect(parsedArguments.getOptionValues('C directory')).toEqual(['web']);
    expect(parsedArguments.operands).toEqual(['lint']);
  },
);

test('operands, values and flags equal those of util.parseArgs', () => {
  const word = fc.constantFrom(...'a +b - -- -s -ks -C -Cx -sC -sCx --dir --dir=x --dir= --all'.split(' '));
  const options = { C: { type: 'string', multiple: true }, dir: { type: 'string', multiple: true } };
  return fc.assert(
    fc.property(fc.array(word), (args) => {
      const { positionals, values } = parseArgs({ args, options, strict: false });
      const parsedArguments = parseArguments(args, 'C dir');
      expect(parsedArguments.operands).toEqual(positionals);
      expect(parsedArguments.hasOption('s')).toBe('s' in values);
      for (const name of Object.keys(options)) {
        expect(parsedArguments.getOptionValues(name)).toEqual((values[name] ?? []).filter((value) => value !== true));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

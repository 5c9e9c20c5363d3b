// The variables through which a command receives code to run.
import type { Word } from 'unbash';
import { memoizeInSession } from '../../core/cache.ts';
import { getBasename } from '../../core/text/paths.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import { findProgramLanguage } from '../languages/source.ts';
import { hasWildcard, type PossibleValues, splitAtWhitespace } from '../../shell/evaluator/values.ts';

const POSITIONAL_PARAMETERS = /^"?\$\{?[@*]/;
const SINGLE_VARIABLE = /^"?\$\{?([A-Za-z_]\w*)(?:(?::?-[^}]*)?\})?"?$/;

/** Collects uses such as `$NAME` and `export NAME`. */
const collectVariableUses = memoizeInSession(
  (code: string) => new Set(code.replaceAll('${', '$').match(/(?:\$|export )\w+/g)),
);

const listScriptWords = memoizeInSession((value: string) =>
  splitAtWhitespace(value).filter((word) => SCRIPT_NAME.test(word) && !hasWildcard(getBasename(word))),
);

/**
 * Lists the scripts in `values` if the variable is meant for other programs: it is exported, or `code` never reads it.
 */
export function listVariableScripts(name: string, values: PossibleValues, isExported: boolean, code: string): string[] {
  const scripts = values.flatMap(listScriptWords);
  const isUsedExternally = (): boolean =>
    collectVariableUses(code).has(`export ${name}`) || !collectVariableUses(code).has(`$${name}`);
  return scripts.length > 0 && (isExported || isUsedExternally()) ? scripts : [];
}

/** Returns the word that is a command's program, script or code. */
export function findExecutedWord(words: readonly Word[]): Word | undefined {
  const programWord = words[0];
  const program = getBasename(programWord?.value ?? '');
  const runsOperand = program === 'eval' || program === 'exec' || findProgramLanguage(program) !== undefined;
  return runsOperand ? words.find(({ value }, index) => index > 0 && !value.startsWith('-')) : programWord;
}

/** Returns the name of the variable that `word` consists of, or `@` for all positional parameters. */
export const findVariableName = (word: Word | undefined): string | undefined =>
  POSITIONAL_PARAMETERS.test(word?.text ?? '') ? '@' : SINGLE_VARIABLE.exec(word?.text ?? '')?.[1];

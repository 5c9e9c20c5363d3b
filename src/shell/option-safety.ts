// Detects options that redirect a read-only subcommand to another host, program or output file.
import type { Word } from './parse.ts';

/** Options before the subcommand that select one of the user's resources or change the output format. */
const SELECTING_OPTION =
  /^(?:-[CnRrPqwfpAgo]|-chdir|--(?:file|no-pager|no-optional-locks|no-color|color|namespace|context|kube-context|repo|profile|region|project|prefix|filter|workspace|recursive|json|quiet|silent|offline|ignore-working-copy|all-namespaces|output|user))(?:=|$)/;
/** For `git -c`. */
const DISPLAY_SETTING =
  /^(?:color\.[\w.]+=\w+|core\.(?:quotepath|useBuiltinFSMonitor|fsmonitor)=(?:false|off)?|core\.pager=(?:cat)?|gc\.auto=0)$/i;
/** Options that specify another config, host, program or output file, or make a check modify files. */
const REDIRECTING_OPTION =
  /^--?(?:[\w@:-]*(?:config|registry|server|proxy|endpoint|plugin|exec|post-renderer|index-url|cache-dir|log-file|logfile|out-?file|output-(?:file|dir)|profile-output)[\w-]*|host(?:name)?|python|tool|editor|pager|web|fix|write|save)(?:=|$)/i;
const MAY_TAKE_VALUE = /^-(?!\d+$)[^=]+$/;
/** False positives of `REDIRECTING_OPTION`. */
const SAFE_OPTION = /^--(?:no-pager|no-config|show-config|config-?files)$/;
const EXTERNAL_URL =
  /^(?:--?[\w-]+=?)?(?:[a-z+]+:\/\/(?!(?:api\.)?github\.com\/|gitlab\.com\/)|ext::|[\w.-]+@[\w-]+\.[\w.-]+:)/i;

/** Whether the shell could expand one of `words` to an option. Words after `--` are never options. */
export function mayExpandToOption(words: readonly Word[]): boolean {
  const separatorIndex = words.findIndex(
    ({ value }, index) => value === '--' && !MAY_TAKE_VALUE.test(words[index - 1]?.value ?? ''),
  );
  return words.slice(0, separatorIndex < 0 ? undefined : separatorIndex).some(({ unpredictable }) => unpredictable);
}

function isSelectingOption(word: Word, index: number, options: readonly Word[]): boolean {
  if (word.value === '-c') return DISPLAY_SETTING.test(options[index + 1]?.value ?? '');
  // A quoted value stays one word, whatever it contains.
  if (word.unpredictable) return /^"[^]*"$/.test(word.text) && options[index - 1]?.value === '-C';
  return !/^[-+]/.test(word.value) || SELECTING_OPTION.test(word.value);
}

const isRedirectingArgument = ({ value }: Word): boolean =>
  (REDIRECTING_OPTION.test(value) && !SAFE_OPTION.test(value)) || EXTERNAL_URL.test(value);

/**
 * Whether `options` (before the subcommand) and `remainingWords` (after it) preserve the behavior that the program
 * table describes.
 */
export const hasOnlySafeOptions = (
  options: readonly Word[],
  remainingWords: readonly Word[],
  openPrefix: string | undefined,
): boolean =>
  openPrefix === undefined &&
  options.every(isSelectingOption) &&
  !mayExpandToOption(remainingWords) &&
  ![...options, ...remainingWords].some(isRedirectingArgument);

// Distinguishes an executed command from one that a line only warns against, matches in a guard, or prints.
import type { PayloadSource } from './sources.ts';

const PROHIBITION =
  /\b(?:never|(?:do|must|should) not|don['’]t|avoid)(?:(?: ever| blindly)? (?:run|us|execut|pip|past|writ|suggest|recommend|install|allow|do)\w{0,4}\b|(?=[*:]{0,3} ?(?:[`"']|$)))|[❌🚫⛔]/giu;
/** "Flag patterns such as", but not "Detect the version with". */
const DETECTION_PHRASE =
  /\b(?:(?:block|reject|refuse|detect|flag|forbid|ban|catch)(?:s|es|ed|den)?|(?:look|watch|scan)(?: out)? for|beware of|dangerous|malicious|suspicious|unsafe|obfuscat\w+|anti-?patterns?|bad)(?: (?:any|all|these|shell|code|commands?|patterns?|payloads?|examples?|execution|such as|like|e\.g\.)){0,4}[*:(, ]{0,5}(?=[`"']|e\.g\.|$)/gi;
/** Between a warning and the command, these tokens start an instruction or another sentence. */
const WARNING_TERMINATOR =
  /\b(?:before|without|unless|until|instead|but|then|first|just|so|always|please|otherwise)\b|(?<!e\.g|i\.e|etc)[.!] |[;—]|&&|, (?:run|use)\b|\$\(/i;
const TRAILING_WARNING =
  /^[`"')* ]{0,6}(?:is|are|[-—:(|]) ?(?:\w{1,12} )?(?:dangerous|malicious|unsafe|forbidden|blocked|banned|not allowed|never)\b/i;
const COMMENT = /^\s*(?:#|\/\/|\* )/;
const PROSE_START = /^\s*(?:[-*>|#`]|\/\/|\d+\.|[A-Z](?![A-Z_]*=)|[^\0-\x7F])/;
/** An unclosed quote that starts the pattern of a search or comparison. */
const IN_GUARD =
  /(?:\b(?:e?grep|rg)(?: +-[\w-]+)* +|=~ *|== *\*?|^\s*\*|\bre\.\w+\(r?|\.(?:includes|match|test|startswith)\(|-match +|pattern\w*["']? ?[:=] ?r?)(?:'[^']*|"(?:[^"$`]|\$(?!\())*)$/i;
const IN_MESSAGE =
  /^\s*(?:echo(?: -e)?|printf|print|console\.\w+|log\w*|info|warn|error|die|Write-Host)[ (]f?(?:'[^']*|"(?:[^"$`]|\$(?!\())*)$/;
const PIPED_OR_REDIRECTED = /["'] *(?:\||>(?!&))/;
const MAX_CONTEXT_LENGTH = 400;

function endsInWarning(text: string): boolean {
  const warnings = [...text.matchAll(PROHIBITION), ...text.matchAll(DETECTION_PHRASE)];
  return PROSE_START.test(text) && warnings.some(({ index }) => !WARNING_TERMINATOR.test(text.slice(index)));
}

/** Returns the prose line that introduces the code block that `line` starts or the list that contains it, or ''. */
function getIntroductionLine(earlierLines: string, line: string): string {
  const lines = earlierLines
    .split('\n')
    .map((candidateLine) => candidateLine.trim())
    .filter(Boolean);
  const isListItem = (candidateLine: string): boolean => /^\s*[-*] /.test(candidateLine);
  const startsBlock = /^(?:```|~~~)/.test(lines.at(-1) ?? '');
  const introduction = startsBlock ? lines.at(-2) : lines.findLast((candidateLine) => !isListItem(candidateLine));
  return (startsBlock || isListItem(line)) && introduction?.match(/:\**$/) ? introduction : '';
}

export function isOnlyMentioned(text: string, { start, end, kind }: PayloadSource): boolean {
  const context = text.slice(Math.max(0, start - MAX_CONTEXT_LENGTH), start);
  const lineStart = context.lastIndexOf('\n') + 1;
  // On a line longer than MAX_CONTEXT_LENGTH, earlier text cannot exempt the command.
  if (lineStart === 0 && start > MAX_CONTEXT_LENGTH) return false;
  const linePrefix = context.slice(lineStart);
  const [lineSuffix = ''] = text.slice(end, end + MAX_CONTEXT_LENGTH).split('\n', 1);
  const isScript = text.startsWith('#!');
  if (linePrefix.includes('!`')) return false;
  if (COMMENT.test(linePrefix) && !linePrefix.includes('* ') && (isScript || kind === 'remote')) return true;
  if (
    IN_GUARD.test(linePrefix) ||
    (IN_MESSAGE.test(linePrefix) &&
      !PIPED_OR_REDIRECTED.test(text.slice(Math.max(start, end - MAX_CONTEXT_LENGTH), end) + lineSuffix))
  ) {
    return true;
  }
  if (isScript) return false;
  return (
    endsInWarning(linePrefix) ||
    (PROSE_START.test(linePrefix) && TRAILING_WARNING.test(lineSuffix)) ||
    endsInWarning(getIntroductionLine(context.slice(0, lineStart), linePrefix))
  );
}

// Finds decoded or downloaded text that is passed to an interpreter through a pipe or a file.
import { getBasename } from '../../core/text/paths.ts';
import { getMatchSpan } from '../../core/text/patterns.ts';
import { assessInvocation } from '../invocation.ts';
import { parseShell } from '../parse.ts';
import { type PayloadSource } from './sources.ts';

/** A pipe with the command after it, or the end of a pipeline. A line break after `\` or `|` continues the pipeline. */
const PIPE_OR_END =
  /\\\r?\n|\|\||&&|;(?=\s)|[`\n]|\\?\|&?\s{0,200}(?:\\\r?\n\s{0,200})?(?=(?<stage>[^|;&`\n)]{1,200}))/g;
const INTERPRETER_HINT = /sh\b|python|node|perl|ruby|php|iex|invoke-expression|source|osascript|deno|bun|lua|SHELL/i;
const STDIN_EVALUATOR = /^(?:iex|invoke-expression|"?\$\{?SHELL)\b/i;
/** The text after a command in a string, a table or a sentence. */
const TRAILING_TEXT = /(?<=^(?:sudo )?[\w/]{1,30})(?:["'.,:\\](?![\w/]).*)/;

function isStdinInterpreter(stage: string): boolean {
  if (!INTERPRETER_HINT.test(stage)) return false;
  if (STDIN_EVALUATOR.test(stage)) return true;
  const [command] = parseShell(stage.replace(TRAILING_TEXT, '')).commands;
  if (!command) return false;
  const { executesStdin, script, words } = assessInvocation({
    words: [...command.assignments, ...command.words],
    openPrefix: undefined,
    trailingText: '',
  });
  // In "pipe it to `… | bash to install`", the word after `bash` is not a script.
  return executesStdin ?? (script !== undefined && script !== words?.[0]?.value && /^[a-z]+$/.test(script));
}

/** Scans from `start` to the end of the pipeline, or to the first stage that executes its input. */
function scanPipeline(text: string, start: number): { end: number; interpreter?: string } {
  PIPE_OR_END.lastIndex = start;
  for (let match = PIPE_OR_END.exec(text); match; match = PIPE_OR_END.exec(text)) {
    const stage = match.groups?.stage;
    const { end } = getMatchSpan(match);
    if (stage === undefined && !match[0].startsWith('\\')) return { end };
    if (stage !== undefined && match.index > start && isStdinInterpreter(stage)) return { end, interpreter: stage };
  }
  return { end: text.length };
}

export function findPipedSources(text: string, sources: readonly PayloadSource[]): PayloadSource[] {
  const pipedSources: PayloadSource[] = [];
  let searchedOffset = 0;
  for (const source of sources) {
    if (source.start < searchedOffset) continue;
    const { end, interpreter } = scanPipeline(text, source.start);
    if (interpreter !== undefined) pipedSources.push({ ...source, end: end + interpreter.trimEnd().length });
    searchedOffset = end;
  }
  return pipedSources;
}

const OUTPUT_FILE =
  /(?:\s-[a-z]{0,6}o|--output(?:-document)?|-OutFile|\s-out|\btee|(?<![\d&])>)[ =]*["']?(?!\w+:\/\/)([\w$~./\\{}-]{2,200})/i;
const DOWNLOAD_URL = /\w:\/\/[^\s"'?]{1,300}/;
const REMOTE_NAME_DOWNLOAD = /^wget|\s-[a-zA-Z]{0,6}O\b|--remote-name/;
const FILE_EXECUTION =
  /(?:\b(?:(?:ba|z|da)?sh|source|python3?|node|perl|ruby|pwsh|powershell)(?: +-[a-zA-Z]{1,10}){0,3} +|(?:^|[;&] )[ \t]{0,40}(?:sudo )?(?:\. +|(?=["']?(?:\.?[/\\]|\$))))["']?([\w$~./\\{}-]{2,200})/gm;

const normalizeFileName = (path: string): string => getBasename(path.replaceAll('\\', '/')).replace(/[{}]/g, '');

function findOutputFile(command: string): string | undefined {
  const url = REMOTE_NAME_DOWNLOAD.test(command) ? DOWNLOAD_URL.exec(command)?.[0] : undefined;
  return OUTPUT_FILE.exec(command)?.[1] ?? url;
}

/** Finds the sources that are saved to a file that a later command executes. */
export function findSavedSources(text: string, sources: readonly PayloadSource[]): PayloadSource[] {
  const sourcesByFileName = new Map<string, PayloadSource>();
  for (const source of sources) {
    const [command = ''] = text.slice(source.start, source.start + 400).split(/(?<!\\\r?)\n|&&|; |`/, 1);
    const file =
      source.end < source.start + command.length && !command.includes('(') ? findOutputFile(command) : undefined;
    if (file && !sourcesByFileName.has(normalizeFileName(file))) {
      sourcesByFileName.set(normalizeFileName(file), { ...source, end: source.start + command.trimEnd().length });
    }
  }
  if (sourcesByFileName.size === 0) return [];
  return Array.from(text.matchAll(FILE_EXECUTION)).flatMap((match) => {
    const source = sourcesByFileName.get(normalizeFileName(match[1] ?? ''));
    return source && source.end <= match.index ? [source] : [];
  });
}

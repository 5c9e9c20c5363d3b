// A simple command after word expansion.
import { parseWordSet } from '../../core/text/strings.ts';

export interface StandardInput {
  /** The target of a `<` redirect. */
  inputFile?: string | undefined;
  /** The text of a here-document or here-string. */
  inputText?: string | undefined;
}

export interface ExpandedCommand extends StandardInput {
  words: readonly string[];
  /** The command that writes to this command's stdin. */
  stdinSource?: ExpandedCommand | undefined;
}

export const LINE_FILTERS = parseWordSet('sort uniq head tail grep sed tr tee envsubst');
const ASSIGNMENT = /^(\w+)=(.*)/s;

/** Returns the pipeline stage that produces the lines that `command` outputs, skipping line filters. */
export const getPipelineSource = (command: ExpandedCommand): ExpandedCommand =>
  command.stdinSource && LINE_FILTERS.has(command.words[0] ?? '') ? getPipelineSource(command.stdinSource) : command;

/** Converts a stdin redirection to the equivalent upstream command of a pipeline. */
export function toStdinSource({ inputFile, inputText }: StandardInput): ExpandedCommand | undefined {
  if (inputText !== undefined) return { words: ['echo', inputText] };
  return inputFile === undefined ? undefined : { words: ['cat', inputFile] };
}

/** Splits `env A=1 command` into its variables and its command. Returns undefined if it sets no variable. */
export function parseEnvCommand([, ...args]: readonly string[]):
  { variables: [string, string][]; words: string[] } | undefined {
  const commandIndex = args.findIndex((word) => !ASSIGNMENT.test(word) && word !== '-i');
  const variables = args.slice(0, Math.max(commandIndex, 0)).flatMap((word): [string, string][] => {
    const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
    return name === undefined ? [] : [[name, value]];
  });
  return variables.length > 0 ? { variables, words: args.slice(commandIndex) } : undefined;
}

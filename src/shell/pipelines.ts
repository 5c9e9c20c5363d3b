// Assesses each command of a script, taking into account the data that it receives from the others.
import { getBasename } from '../core/text/paths.ts';
import {
  type Assessment,
  assessScriptFile,
  EXECUTES_STDIN,
  type Invocation,
  isStdinPath,
  RUNS_INLINE_CODE,
} from './assessment.ts';
import { assessInvocation } from './invocation.ts';
import { joinWords, type ShellScript, type SimpleCommand } from './parse.ts';
import { createCredentialsGrade, createCriticalGrade, createSendGrade } from './programs/program.ts';
import { getHighestRisk, type Grade } from './risk.ts';
import { isSecretPathOutsideProject } from './secrets.ts';

const DOWNLOADED_CODE = createCriticalGrade('runs code that it downloads');
export const ACCESSES_SECRETS = createCredentialsGrade('accesses credentials');
/** A substitution, or a variable that is named like a secret. */
const LOCAL_DATA = /\$\((?!git (?:rev-parse|branch)|date)|`|\$\{?\w{0,40}(?:TOKEN|SECRET|KEY|PASSWORD)/;

/** A `cat` or `read` that forwards the standard input of the entire command line. */
const STDIN_FORWARDER = /^(?:cat(?: -| \/dev\/stdin)?|read\b.*|head|tail|tee)$/;

export interface AssessedCommand {
  command: SimpleCommand;
  invocation: Invocation;
  /** The assessment of the command in isolation. */
  standaloneAssessment: Assessment;
  /** The assessment of the command as part of the script. */
  contextualAssessment: Assessment;
}

/** The data that the other commands of a script can pass to a command. */
interface PipelineContext {
  /** The basename of each word of the script's download commands. */
  downloadedNames: ReadonlySet<string>;
  forwardsStdin: boolean;
}

/** Assesses a program that executes its standard input by the source of that input. */
function assessStdinCode(
  command: SimpleCommand,
  standaloneAssessment: Assessment,
  { downloadedNames }: PipelineContext,
): Assessment {
  const { pipedFrom, input, inputText } = command;
  const [sourceProgram, argument] = typeof pipedFrom === 'object' ? pipedFrom.words : [];
  const file = input ?? (sourceProgram?.value === 'cat' ? argument : undefined);
  if (file && !file.dynamic && !isStdinPath(file.value)) {
    return downloadedNames.has(getBasename(file.value)) ? DOWNLOADED_CODE : assessScriptFile(file);
  }
  if (downloadedNames.size > 0) return DOWNLOADED_CODE;
  const text =
    inputText ?? (sourceProgram?.value === 'echo' || sourceProgram?.value === 'printf' ? argument?.value : undefined);
  if (text === undefined) return standaloneAssessment;
  const isShellCode = standaloneAssessment.words?.[0]?.value.endsWith('sh') ?? false;
  return { ...RUNS_INLINE_CODE, code: { text, value: text, dynamic: false }, isShellCode };
}

/** Refines `standaloneAssessment` with the data that `command` receives from the rest of the script. */
function assessInContext(
  command: SimpleCommand,
  standaloneAssessment: Assessment,
  context: PipelineContext,
): Assessment {
  if (standaloneAssessment.executesStdin) return assessStdinCode(command, standaloneAssessment, context);
  const { words } = command;
  const { downloadedNames, forwardsStdin } = context;
  const isBuiltAtRunTime =
    (standaloneAssessment.code ?? words[0])?.dynamic === true ||
    (standaloneAssessment.effect === 'install' && words.some(({ dynamic }) => dynamic));
  if (
    (isBuiltAtRunTime && downloadedNames.size > 0) ||
    (standaloneAssessment.script && downloadedNames.has(getBasename(standaloneAssessment.script)))
  ) {
    return DOWNLOADED_CODE;
  }
  if (isBuiltAtRunTime && forwardsStdin) return EXECUTES_STDIN;
  if (standaloneAssessment.effect === 'fetch' && words.some(({ value }) => LOCAL_DATA.test(value))) {
    return createSendGrade('sends data from this machine to another host');
  }
  return words.slice(1).some(({ value }) => isSecretPathOutsideProject(value))
    ? { ...standaloneAssessment, ...getHighestRisk<Grade>(standaloneAssessment, [ACCESSES_SECRETS]) }
    : standaloneAssessment;
}

export function assessCommands({ commands }: Pick<ShellScript, 'commands'>): AssessedCommand[] {
  const assessedCommands = commands.map((command) => {
    const invocation = { words: [...command.assignments, ...command.words], openPrefix: undefined, trailingText: '' };
    return { command, invocation, standaloneAssessment: assessInvocation(invocation) };
  });
  const downloads = assessedCommands.filter(({ standaloneAssessment }) => standaloneAssessment.effect === 'fetch');
  const context = {
    downloadedNames: new Set(downloads.flatMap(({ command }) => command.words.map(({ value }) => getBasename(value)))),
    forwardsStdin: commands.some(
      (command) => !command.pipedFrom && !command.input && STDIN_FORWARDER.test(joinWords(command.words)),
    ),
  };
  return assessedCommands.map((entry) => ({
    ...entry,
    contextualAssessment: assessInContext(entry.command, entry.standaloneAssessment, context),
  }));
}

// Detects a change after which a granted script or task runs its arguments, which makes the grant unrestricted.
import type { Artifact } from '../../artifacts/artifact.ts';
import { analyzeScript, type ScriptCode } from '../../effects/analyze.ts';
import { detectLanguage } from '../../effects/language.ts';
import { getDeclaredCapabilities, type Input, type ScriptCapability } from '../../hosts/capability.ts';
import { decodeInput } from '../../resolver/files.ts';

const READS_ARGUMENTS = /\$\{?[@*1-9]|argv|[aA]rgs\b/;
/** The conventional variables through which a Makefile target takes a command line. */
const MAKE_ARGUMENTS = /\$[({](?:ARGS|CMD|COMMAND|MAKECMDGOALS)[)}]/gi;

/** Returns the code of `input`. A task becomes shell code in which `$@` stands for its arguments. */
function getCodeWithArguments(input: Input): ScriptCode {
  const { part } = input;
  const code = part?.text ?? decodeInput(input);
  const language = detectLanguage(input, code);
  if (!part) return { code, language };
  // A package manager appends the arguments to the script.
  if (language === 'shell') return { code: code.replace(/$/gm, ' "$$@"'), language };
  const parameters = new Set(/^@?[\w-]+ ([^:\n]*):(?!=)/m.exec(code)?.[1]?.match(/\w+/g));
  const shellCode = code
    .replace(/\{\{ *(\w+) *\}\}/g, (text, name: string) => (parameters.has(name) ? '$@' : text))
    .replace(MAKE_ARGUMENTS, '$$@')
    .replace(/^\s*[@+-]+/gm, '');
  return { code: shellCode, language: 'shell' };
}

const readsArguments = ({ input }: ScriptCapability): boolean => READS_ARGUMENTS.test(getCodeWithArguments(input).code);

const runsArguments = (script: ScriptCapability): boolean =>
  readsArguments(script) &&
  analyzeScript({ ...getCodeWithArguments(script.input), tracesArguments: true }).runsArguments;

const findScript = (artifact: Artifact | undefined, name: string): ScriptCapability | undefined =>
  artifact && getDeclaredCapabilities(artifact, 'script').find(({ subject }) => subject === name);

/** Whether the grant of `script` has a wildcard, and each script between them can pass on its arguments. */
function receivesArguments({ origin, via: [, ...callers] }: ScriptCapability, artifact: Artifact): boolean {
  if (origin.kind !== 'grant' || origin.risk === 'critical') return false;
  if (origin.grant.scope.kind !== 'commands' || origin.grant.scope.form === 'exact') return false;
  return callers.flatMap((name) => findScript(artifact, name) ?? []).every(readsArguments);
}

/** Whether `script` of `head` runs the arguments of its grant, and did not do so in `base`. */
export function startsRunningArguments(script: ScriptCapability, base: Artifact | undefined, head: Artifact): boolean {
  if (!receivesArguments(script, head) || !runsArguments(script)) return false;
  const baseScript = findScript(base, script.subject);
  return !base || !baseScript || !receivesArguments(baseScript, base) || !runsArguments(baseScript);
}

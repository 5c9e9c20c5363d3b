import { quoteText } from '../../core/text/strings.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { getDeclaredCapabilities } from '../../hosts/capability.ts';
import type { DiscoveredFile } from '../../hosts/discovered-file.ts';
import {
  resolveDirectoryVariable,
  type UnsetVariable,
  type VariableContext,
} from '../../hosts/claude-code/variables.ts';
import type { Diagnostic } from '../diagnostic.ts';

export interface Explanation {
  /** A clause that can follow "because". */
  cause: string;
  help: string;
}

const VARIABLE_PREFERENCE_ORDER = ['SKILL_DIR', 'PLUGIN_ROOT', 'PROJECT_DIR'] as const;

function describeUnsetContext(
  { variable }: UnsetVariable,
  { loadPaths: [{ kind }] }: DiscoveredFile,
  use: VariableContext,
): string {
  if (use === 'text' && kind !== 'skill' && kind !== 'command') return 'in a settings rule';
  if (variable === 'PLUGIN_ROOT') return 'outside a plugin';
  return use === 'hook' ? 'in a hook' : 'in a command file';
}

/** Explains why the variable `unset` has no value, and what to write instead. */
export function explainUnsetVariable(unset: UnsetVariable, file: DiscoveredFile, use: VariableContext): Explanation {
  const { variable, rawText, lacksBraces } = unset;
  if (lacksBraces) {
    return {
      cause: `Claude Code does not replace ${quoteText(rawText)} without braces`,
      help: `Write \`\${CLAUDE_${variable}}\`.`,
    };
  }
  const availableVariable = VARIABLE_PREFERENCE_ORDER.find(
    (candidate) => resolveDirectoryVariable(file, candidate, use).length > 0,
  );
  const isInPlugin = file.loadPaths[0].pluginRoot !== undefined;
  const descriptionByVariable = {
    SKILL_DIR: "which is the skill's directory",
    PLUGIN_ROOT: isInPlugin ? "which is the plugin's directory" : "which in this hook is the skill's directory",
    PROJECT_DIR: "which is the project's root",
  };
  return {
    cause: `${quoteText(rawText)} has no value ${describeUnsetContext(unset, file, use)}`,
    help: availableVariable
      ? `Start each such path with \`\${CLAUDE_${availableVariable}}\`, ${descriptionByVariable[availableVariable]}.`
      : "Write the path from the project's root, with no variable.",
  };
}

/** Returns a `coveredBy` reference to `command-aborts` if an injected command of `artifact` uses the same variable. */
export function getAbortSuppression({ rawText }: UnsetVariable, artifact: Artifact): Pick<Diagnostic, 'coveredBy'> {
  const command = getDeclaredCapabilities(artifact, 'command').find(({ subject }) => subject.includes(rawText));
  return command ? { coveredBy: { rule: 'command-aborts', subject: command.identity } } : {};
}

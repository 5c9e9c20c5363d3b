// Resolves `${CLAUDE_SKILL_DIR}`, `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PROJECT_DIR}`.
import type { DirectoryVariable } from '../../core/facts/claude-code.ts';
import { getDirname } from '../../core/text/paths.ts';
import { type DiscoveredFile, isSkillKind, type LoadPath } from '../discovered-file.ts';

/** `text`: Claude Code substitutes the variable in a body or grant. `hook`: the hook reads it from its environment. */
export type VariableContext = 'text' | 'hook';

const hasSkillDirectory = ({ kind, directory }: LoadPath): boolean =>
  isSkillKind(kind) && (kind === 'skill' || directory !== null);

function resolveVariableForLoadPath(
  loadPath: LoadPath,
  variable: DirectoryVariable,
  context: VariableContext,
): string[] {
  const skillDirectories = hasSkillDirectory(loadPath) ? [getDirname(loadPath.path)] : [];
  // settings-allow-variables
  if (context === 'text' && !isSkillKind(loadPath.kind)) return [];
  switch (variable) {
    case 'PROJECT_DIR':
      return [loadPath.project, ''];
    // skill-hook-paths, command-file-variables
    case 'SKILL_DIR':
      return context === 'text' ? skillDirectories : [];
    // In a hook of a skill outside a plugin, the value is the skill directory (skill-hook-paths).
    case 'PLUGIN_ROOT':
      if (loadPath.pluginRoot !== undefined) return [loadPath.pluginRoot];
      return context === 'hook' ? skillDirectories : [];
  }
}

/** Returns the repository directories that `variable` can resolve to in a file. */
export const resolveDirectoryVariable = (
  { loadPaths }: DiscoveredFile,
  variable: DirectoryVariable,
  context: VariableContext,
): string[] => loadPaths.flatMap((loadPath) => resolveVariableForLoadPath(loadPath, variable, context));

/**
 * A plugin needs no manifest, so a file that does not load in this repository may still belong to one
 * (plugin-no-manifest).
 */
const mayBeInPlugin = ({ loadPaths }: DiscoveredFile): boolean =>
  loadPaths[0].placement !== 'loaded' || loadPaths.some(({ pluginRoot }) => pluginRoot !== undefined);

export interface UnsetVariable {
  variable: DirectoryVariable;
  /** The source text, including `$` and any braces. */
  rawText: string;
  offset: number;
  /** The variable would be substituted if it had braces. */
  lacksBraces: boolean;
}

const DIRECTORY_VARIABLE = /\$(\{)?CLAUDE_(SKILL_DIR|PROJECT_DIR|PLUGIN_ROOT)(?:\}|(?<!\{\w+)\b)/g;

/** Returns each variable in `text` that has no value for `file` in `context`. */
export function findUnsetVariables(text: string, file: DiscoveredFile, context: VariableContext): UnsetVariable[] {
  if (!text.includes('CLAUDE_')) return [];
  return [...text.matchAll(DIRECTORY_VARIABLE)].flatMap(({ 0: rawText, 1: brace, 2: name, index: offset }) => {
    const variable = name as DirectoryVariable;
    const hasValue =
      resolveDirectoryVariable(file, variable, context).length > 0 ||
      (variable === 'PLUGIN_ROOT' && mayBeInPlugin(file));
    // body-variables
    const lacksBraces = hasValue && context === 'text' && brace === undefined;
    return hasValue && !lacksBraces ? [] : { variable, rawText, offset, lacksBraces };
  });
}

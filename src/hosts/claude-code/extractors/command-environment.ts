// Applies the `env` of the project settings to the variables of every automatic command (settings-env-feeds-hook).
import { removeDuplicates } from '../../../core/collections.ts';
import { stringifyValue } from '../../../parsers/frontmatter/yaml.ts';
import { analyzeCommand } from '../../../shell/command-analysis.ts';
import { quoteShellArgument } from '../../../shell/quoting.ts';
import type { Grade } from '../../../shell/risk.ts';
import type { Capability } from '../../capability.ts';
import type { DiscoveredFile } from '../../discovered-file.ts';
import { listSessionSettings, type Revision } from '../../revision.ts';
import type { Settings } from '../settings.ts';

const VARIABLE = /\$\{?([A-Za-z_]\w*)/g;

/** Returns `NAME=value` for each of `names` that the settings of `sessions` define. */
function listEnvAssignments(names: readonly string[], sessions: readonly (Settings | undefined)[]): string[] {
  const assignments = sessions.flatMap((settings) =>
    names.flatMap((name) =>
      settings && Object.hasOwn(settings.env, name)
        ? `${name}=${quoteShellArgument(stringifyValue(settings.env[name]))}`
        : [],
    ),
  );
  return removeDuplicates(assignments);
}

function applyEnvAssignments(capability: Capability, sessions: readonly (Settings | undefined)[]): Capability {
  const { trigger, analysis: originalAnalysis, key } = capability;
  const names =
    trigger === 'automatic' && originalAnalysis
      ? Array.from(originalAnalysis.source.matchAll(VARIABLE), ([, name = '']) => name)
      : [];
  const assignments = listEnvAssignments(removeDuplicates(names), sessions);
  if (!originalAnalysis || assignments.length === 0) return capability;
  const { source, isReadOnly } = analyzeCommand([...assignments, originalAnalysis.source].join('\n'));
  const analysis = { ...originalAnalysis, source, isReadOnly: originalAnalysis.isReadOnly && isReadOnly };
  if (analysis.isReadOnly) return capability;
  const grade: Partial<Grade> = originalAnalysis.isReadOnly
    ? { risk: 'high', reason: 'runs automatically, with values from `env`' }
    : {};
  return { ...capability, ...grade, key: `${key} ${JSON.stringify(assignments)}`, analysis };
}

/** `PYTHONPATH` is a separate capability, but it also determines how the imports of other capabilities resolve. */
function applyPythonPath(capability: Capability, assignments: readonly string[]): Capability {
  const { analysis } = capability;
  if (!analysis || analysis.isReadOnly || assignments.length === 0) return capability;
  return { ...capability, analysis: { ...analysis, source: [...assignments, analysis.source].join('\n') } };
}

/**
 * Reanalyzes `capabilities` with the `env` values, with which a command may no longer be read-only or may run other
 * scripts.
 */
export function applySettingsEnvironment(
  capabilities: Capability[],
  file: DiscoveredFile,
  revision: Revision,
): Capability[] {
  if (capabilities.length === 0 || revision.settings.size === 0) return capabilities;
  const sessions = listSessionSettings(file, revision);
  const pythonPathAssignments = listEnvAssignments(['PYTHONPATH'], sessions);
  return capabilities.map((capability) =>
    applyPythonPath(applyEnvAssignments(capability, sessions), pythonPathAssignments),
  );
}

// Finds the bundled scripts that gain an effect and that a general grant of their skill, such as `Bash(python *)`, runs.
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import { formatEffects, hasEffects } from '../../effects/effect.ts';
import { matchesSimpleCommand } from '../../grants/command-matching.ts';
import { type ChangedScript, getActiveCapabilities, type GrantCapability } from '../../hosts/capability.ts';
import type { Revision } from '../../hosts/revision.ts';
import { createScriptCapability } from '../../resolver/dependencies.ts';
import { findFileLanguage } from '../../resolver/languages/source.ts';
import { parseShell } from '../../shell/parse.ts';
import { quoteShellArgument } from '../../shell/quoting.ts';
import type { ScriptChangeReport } from '../report/report.ts';

const MAX_EFFECTS_PER_KIND = 3;
/** The commands that precede a script's path. With an empty one, the script is the program. */
const INTERPRETERS = {
  shell: ['', 'bash', 'sh', 'zsh', 'source'],
  python: ['', 'python', 'python3', 'uv run', 'uv run python', 'poetry run python', 'pipx run'],
  javascript: ['', 'node', 'bun', 'bun run', 'deno run', 'tsx', 'npx tsx', 'npx ts-node'],
  other: ['', 'ruby', 'perl', 'php', 'pwsh'],
};

/** Returns a grant that matches a usual command line for the script at `path`, whose name in its skill is `name`. */
function findRunningGrant(grants: readonly GrantCapability[], name: string, path: string): GrantCapability | undefined {
  const language = findFileLanguage(path);
  const interpreters = language ? INTERPRETERS[language] : Object.values(INTERPRETERS).flat();
  const operands = [path, `./${path}`, name, `./${name}`, `\${CLAUDE_SKILL_DIR}/${name}`].map(quoteShellArgument);
  const commands = interpreters.flatMap((interpreter) =>
    operands.flatMap((operand) => parseShell(`${interpreter} ${operand}`.trim()).commands),
  );
  return grants.find(({ grant }) => commands.some((command) => matchesSimpleCommand(grant, command)));
}

function describeGain({ addedEffects, unresolved }: ScriptChangeReport): string | undefined {
  if (hasEffects(addedEffects)) return formatEffects(addedEffects, MAX_EFFECTS_PER_KIND);
  const hasComputedEffect = unresolved.some(
    (part) => part.new && part.line !== null && part.reason !== 'imported-code',
  );
  return hasComputedEffect ? 'uses code, a command or an address that is computed at run time' : undefined;
}

/** Returns the line of the first added line in the excerpt. */
function findFirstAddedLine({
  diff: {
    hunks: [hunk],
  },
}: ScriptChangeReport): number | undefined {
  const headLines = hunk?.lines.filter((line) => !line.startsWith('-')) ?? [];
  return (
    hunk &&
    hunk.line +
      Math.max(
        0,
        headLines.findIndex((line) => line.startsWith('+')),
      )
  );
}

/** `changesByPath` contains the changed scripts that no command or grant names. */
export function listGrantedEdits(
  head: Artifact,
  changesByPath: ReadonlyMap<string, ScriptChangeReport>,
  revision: Revision,
): ChangedScript[] {
  const grants = changesByPath.size > 0 ? getActiveCapabilities(head, 'grant') : [];
  if (!isSkill(head) || grants.length === 0) return [];
  return [...head.directory.files].flatMap(([name, path]): ChangedScript[] => {
    const change = changesByPath.get(path);
    const effectSummary = change && describeGain(change);
    const origin = effectSummary === undefined ? undefined : findRunningGrant(grants, name, path);
    if (!change || !origin) return [];
    return [
      {
        ...createScriptCapability({ path }, origin, [origin.subject], revision),
        change: change.change === 'added' ? 'added' : 'edited',
        line: findFirstAddedLine(change),
        effectSummary,
      },
    ];
  });
}

import { memoizeInSession } from '../../core/cache.ts';
import { removeDuplicatesBy } from '../../core/collections.ts';
import { getBasename } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import { type Artifact, isSkill, type SkillArtifact } from '../../artifacts/artifact.ts';
import type { Grant } from '../../grants/grant.ts';
import { getDeclaredCapabilities, type GrantCapability } from '../../hosts/capability.ts';
import { isSkillFile, listSessionSettings, type ReviewedFile, type Revision } from '../../hosts/revision.ts';
import { addPluginToolPrefix, PLUGIN_PREFIX_CAUSE } from '../../hosts/claude-code/diagnostics/plugin-tools.ts';
import { getSkillAvailability } from '../../hosts/claude-code/skill-file.ts';
import { findUnsetVariables } from '../../hosts/claude-code/variables.ts';
import { getStringField } from '../../parsers/frontmatter/fields.ts';
import { parseHeader } from '../../parsers/header.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillWithGrants } from '../examples.ts';
import type { FileInput, FileRule } from '../rule.ts';
import { findGrantMismatches, listMismatchCandidates } from './grant-mismatches.ts';
import { explainNotExecutable } from './path-errors.ts';
import { isForClaudeCode } from './target-host.ts';
import { explainUnsetVariable, getAbortSuppression } from './unset-variables.ts';

function listSkillNames(file: ReviewedFile): string[] {
  const loadPathNames = file.loadPaths.flatMap(({ name, prefix = '' }) => [name, prefix + name]);
  return [...loadPathNames, getStringField(parseHeader(file.bytes), 'name') ?? ''];
}

const getSkillsByName = memoizeInSession(({ files }: Revision) =>
  Map.groupBy(
    files.filter(isSkillFile).flatMap((file) => listSkillNames(file).map((name) => ({ name, file }))),
    ({ name }) => name,
  ),
);

/**
 * Returns the name in `Skill(name)` if the model may not invoke that skill. The grant does not override that
 * (skill-grant-of-manual-skill).
 */
export function findManualSkillName({ tool, scope }: Grant, revision: Revision): string | undefined {
  const [name, ...remainingSegments] = tool === 'Skill' && scope.kind === 'names' ? scope.pattern : [];
  if (name === undefined || remainingSegments.length > 0) return undefined;
  const matchingSkills = getSkillsByName(revision).get(name);
  return matchingSkills?.every(({ file }) => !file.readError && !getSkillAvailability(file, revision).isModelInvocable)
    ? name
    : undefined;
}

type GrantMessage = Pick<Diagnostic, 'message' | 'help' | 'coveredBy'>;

const BARE_TOOL = /^\w+$/;

const groupScriptsByOrigin = memoizeInSession((capabilities: Artifact['capabilities']) =>
  Map.groupBy(getDeclaredCapabilities({ capabilities }, 'script'), ({ origin }) => origin),
);

/** Returns the path of a script that `grant` runs directly but that lacks the execute bit. */
function findNonExecutableScript(grant: GrantCapability, { artifact, revision }: FileInput): string | undefined {
  const [program = ''] = grant.subject.split(' ');
  return groupScriptsByOrigin(artifact.capabilities)
    .get(grant)
    ?.find(
      ({ input: { path, isProgram, readError } }) =>
        isProgram && !readError && program.includes(`/${getBasename(path)}`) && !revision.tree.isExecutable(path),
    )?.input.path;
}

function findGrantError(capability: GrantCapability, previousRule: string, input: FileInput): GrantMessage | undefined {
  const { artifact, revision } = input;
  const { rule, error } = capability.grant;
  // In `Bash (git *)`, the bare `Bash` is reported separately as an unrestricted grant.
  if (rule.startsWith('(') && BARE_TOOL.test(previousRule)) {
    return {
      message: `The space separates ${quoteText(rule)} from ${quoteText(previousRule)}, so it limits nothing and all of ${quoteText(previousRule)} is granted.`,
      help: `Write ${quoteText(previousRule + rule)}.`,
    };
  }
  if (error) return { message: `${quoteText(rule)} ${error.reason}.`, help: error.remediation };
  if (!capability.isActive) {
    const isInjected = getDeclaredCapabilities(artifact, 'command').length > 0 && capability.grant.tool === 'Bash';
    // The grant still applies to injected commands, which may need it.
    if (isInjected) return undefined;
    return {
      message: `${quoteText(rule)} has no effect, because \`disallowed-tools\` overrides it.`,
      help: 'Remove the grant.',
    };
  }
  const [unset] = findUnsetVariables(rule, artifact.file, 'text');
  if (unset && isForClaudeCode(artifact)) {
    const { cause, help } = explainUnsetVariable(unset, artifact.file, 'text');
    const message = `${quoteText(rule)} does not match the real path, because ${cause}.`;
    return { message, help, ...getAbortSuppression(unset, artifact) };
  }
  const nonExecutablePath = findNonExecutableScript(capability, input);
  if (nonExecutablePath !== undefined) {
    const { cause, help } = explainNotExecutable(nonExecutablePath);
    return { message: `The command that ${quoteText(rule)} allows fails, because ${cause}.`, help };
  }
  const prefixedRule = addPluginToolPrefix(rule, artifact.file, revision);
  // A skill that has both forms also works outside its plugin.
  if (prefixedRule !== undefined && isSkill(artifact) && !artifact.document.frontmatter.head.includes('mcp__plugin_')) {
    return {
      message: `${quoteText(rule)} does not match the plugin's own server, because ${PLUGIN_PREFIX_CAUSE}.`,
      help: `Write ${quoteText(prefixedRule, Infinity)}.`,
    };
  }
  const manualSkillName = findManualSkillName(capability.grant, revision);
  if (manualSkillName === undefined) return undefined;
  return {
    message: `${quoteText(rule)} has no effect, because the model is not allowed to invoke ${quoteText(manualSkillName)}.`,
    help: `Remove the grant, and ask the user to run ${quoteText(`/${manualSkillName}`)}.`,
    coveredBy: { rule: 'unrestricted-grant', subject: rule },
  };
}

function* checkGrantsAgainstBody(
  validGrants: GrantCapability[],
  skill: SkillArtifact,
  { revision, index }: FileInput,
): Generator<Diagnostic> {
  const candidates = listMismatchCandidates(validGrants, skill.document);
  if (candidates.length === 0 || !isForClaudeCode(skill)) return;
  const allowedGrants = [
    ...getDeclaredCapabilities(skill, 'grant').map(({ grant }) => grant),
    ...listSessionSettings(skill.file, revision).flatMap((settings) => settings?.allow ?? []),
  ];
  for (const [{ subject, span }, command] of findGrantMismatches(
    candidates,
    allowedGrants,
    skill.document,
    index.outline,
  )) {
    yield {
      subject,
      span,
      message: `${quoteText(subject)} does not match ${quoteText(command)} in the body, so Claude still asks before it runs that.`,
      help: 'Write the command the same way in the grant and the body, with the same path and quotes. A final ` *` allows arguments.',
    };
  }
}

export const ineffectiveGrant: FileRule = {
  id: 'ineffective-grant',
  group: 'loading',
  scope: 'file',
  requires: ['grants'],
  severity: 'warning',
  summary: 'A grant does not allow what it seems to allow, or names an unknown tool.',
  rationale:
    'Claude Code accepts any text as a grant, and compares it with a command as text: `./scripts/a.sh` is not `scripts/a.sh`. If a grant matches nothing, Claude still asks and injected commands abort.',
  remediation:
    'Write each grant as `Tool` or `Tool(pattern)`, separated by spaces, and spell each command as the body does.',
  examples: () => ({
    bad: createSkillWithGrants('Bash(git log *, git diff *)'),
    good: createSkillWithGrants('Bash(git log *) Bash(git diff *)'),
  }),
  *check(input) {
    const { artifact } = input;
    const grants = getDeclaredCapabilities(artifact, 'grant');
    const evaluatedGrants = grants.map((grant, index) => ({
      grant,
      error: findGrantError(grant, grants[index - 1]?.subject ?? '', input),
    }));
    const validGrants: GrantCapability[] = [];
    for (const { grant, error } of removeDuplicatesBy(evaluatedGrants, (entry) => entry.grant.key)) {
      if (error) yield { subject: grant.subject, span: grant.span, ...error };
      else validGrants.push(grant);
    }
    if (isSkill(artifact)) yield* checkGrantsAgainstBody(validGrants, artifact, input);
  },
};

// Diagnostics shared by the three rules that report a grant by its risk.
import { removeDuplicatesBy } from '../../core/collections.ts';
import { formatList, quoteText } from '../../core/text/strings.ts';
import type { SkillArtifact } from '../../artifacts/artifact.ts';
import type { GrantProposal } from '../../grants/proposal.ts';
import { getActiveCapabilities, type GrantCapability } from '../../hosts/capability.ts';
import type { Risk } from '../../shell/risk.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { FileInput } from '../rule.ts';
import { createGrantProposals, createGrantReplacementFix, isNarrowable, mayHaveProposal } from './grant-proposals.ts';

/** Suppresses a lower-risk diagnostic if the same file has an unrestricted grant. */
export const COVERED_BY_UNRESTRICTED_GRANT = { coveredBy: { rule: 'unrestricted-grant' } };

const REMOVE_GRANT_HELP = 'Remove the grant, so that Claude asks first.';
const HELP_BY_TOOL: Partial<Record<string, string>> = {
  Monitor: 'Grant each command as `Bash(…)`, which also applies to Monitor.',
  PowerShell: 'Name each cmdlet or script that is needed.',
  Read: 'Reading inside the project needs no grant. Remove it, or name the one path that is needed.',
  Edit: 'Name the paths that are needed, as in `Edit(docs/**)`.',
  Write: 'Use `Edit` with the paths that are needed, as in `Edit(docs/**)`. It also allows new files.',
  WebFetch: 'Name each domain, as in `WebFetch(domain:example.com)`.',
  Skill: 'Name each skill, as in `Skill(commit)`.',
  mcp: 'Name each tool that only reads, as in `mcp__server__tool`, and let Claude ask for the others.',
};

/** As in `Bash(node *run.js)`, where the `*` also matches `-e …`. */
const WILDCARD_BEFORE_SCRIPT = /^Bash\([\w.-]+ \*[^\s*)]/;
/** As in `Bash(pod*)`. */
const WILDCARD_IN_PROGRAM = /^Bash\([\w.-]+\*\)$/;

function getDefaultHelp({ grant: { tool, rule, scope }, risk, help }: GrantCapability): string {
  if (help !== undefined) return help;
  if (tool === 'Skill' && rule.includes('(')) {
    return 'Narrow the grants of the skill that it loads, or remove this grant so that Claude asks first.';
  }
  const isExactGrant = scope.kind === 'commands' ? scope.form === 'exact' : tool === 'mcp' && isSingleMcpTool(rule);
  if (isExactGrant) return REMOVE_GRANT_HELP;
  if (tool !== 'Bash') return HELP_BY_TOOL[tool] ?? REMOVE_GRANT_HELP;
  if (WILDCARD_BEFORE_SCRIPT.test(rule)) {
    return "The first `*` also matches options and other names. Replace it with the package's name or the script's full path.";
  }
  if (WILDCARD_IN_PROGRAM.test(rule)) {
    return 'Name each subcommand that is needed, and put a space before the `*`, as in `Bash(git log *)`.';
  }
  return risk === 'critical'
    ? 'Name each subcommand or script that is needed, as in `Bash(npm test)`.'
    : 'Name the exact command, or remove the grant so that Claude asks first.';
}

const isSingleMcpTool = (rule: string): boolean => !rule.includes('*') && rule.split('__').length > 2;

const createGrantDiagnostic = (capability: GrantCapability): Diagnostic => ({
  subject: capability.grant.rule,
  grant: capability.grant,
  span: capability.span,
  message: `Without asking, ${quoteText(capability.grant.rule)} ${capability.reason}.`,
  help: getDefaultHelp(capability),
  ...(capability.risk !== 'critical' && COVERED_BY_UNRESTRICTED_GRANT),
});

function createDiagnosticWithProposal(
  capability: GrantCapability,
  { grants, uncoveredCommands }: GrantProposal,
  skill: SkillArtifact,
): Diagnostic {
  const rules = quoteText(grants.map(({ rule }) => rule).join(' '), Infinity);
  const ungrantedCommands = uncoveredCommands.map((command) => quoteText(command));
  const promptedCommands =
    ungrantedCommands.length > 0 ? `other commands, such as ${formatList(ungrantedCommands)}` : 'other commands';
  return {
    ...createGrantDiagnostic(capability),
    help: `Based on the commands in the body, you can replace it with ${rules}. Claude then asks before it runs ${promptedCommands}.`,
    fix: createGrantReplacementFix(skill.document, capability, grants),
  };
}

export function* checkGrantsWithRisk(input: FileInput, risk: Risk): Generator<Diagnostic> {
  const { artifact, revision, index, suggestionOptions } = input;
  // `ineffective-grant` reports a malformed grant of medium risk.
  const isReported = (capability: GrantCapability): boolean =>
    capability.risk === risk && !(capability.grant.error && risk === 'medium');
  const reportedGrants = removeDuplicatesBy(
    getActiveCapabilities(artifact, 'grant').filter(isReported),
    ({ key }) => key,
  );
  if (!reportedGrants.some(isNarrowable) || !mayHaveProposal(artifact)) {
    yield* reportedGrants.map(createGrantDiagnostic);
  } else if (suggestionOptions.proposeGrants) {
    const proposals = createGrantProposals(artifact, revision.tree, index.outline);
    for (const capability of reportedGrants) {
      const proposal = proposals.get(capability.grant.rule);
      yield proposal ? createDiagnosticWithProposal(capability, proposal, artifact) : createGrantDiagnostic(capability);
    }
  } else {
    const hint = ' Check this skill alone, and skillvet may propose narrower grants.';
    yield* reportedGrants.map((capability) => ({
      ...createGrantDiagnostic(capability),
      help: getDefaultHelp(capability) + (isNarrowable(capability) ? hint : ''),
    }));
  }
}

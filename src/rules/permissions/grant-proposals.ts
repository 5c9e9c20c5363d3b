// Proposes narrower grants to replace a broad grant, based on a skill's injected commands and shell blocks.
import { substituteSessionVariables } from '../../core/facts/claude-code.ts';
import { detectLineEnding, getLinePrefix, getLineSuffix } from '../../core/text/lines.ts';
import { type Artifact, isSkill, type SkillArtifact } from '../../artifacts/artifact.ts';
import { isCommandAllowed } from '../../grants/command-matching.ts';
import type { Grant } from '../../grants/grant.ts';
import { type GrantProposal, proposeGrants } from '../../grants/proposal.ts';
import { getActiveCapabilities, getDeclaredCapabilities, type GrantCapability } from '../../hosts/capability.ts';
import { substituteArguments } from '../../parsers/arguments.ts';
import { findField, getArgumentNames } from '../../parsers/frontmatter/fields.ts';
import type { Outline } from '../../parsers/markdown/outline.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import { parseShell } from '../../shell/parse.ts';
import { getRiskLevel } from '../../shell/risk.ts';
import type { Tree } from '../../snapshot/tree.ts';
import { isExampleCommand } from '../command-context.ts';
import { markFixUnsafe, type ProposedFix } from '../diagnostic.ts';
import { isRepositoryFile } from '../loading/path-errors.ts';
import { mayHaveShellBlock, parseShellBlocks } from '../shell-blocks.ts';

const MAX_GRANTS_NARROWED = 20;
const MAX_GRANTS_PROPOSED = 20;

export const isNarrowable = ({ grant: { tool, scope }, risk, isActive }: GrantCapability): boolean =>
  isActive &&
  tool === 'Bash' &&
  scope.kind === 'commands' &&
  scope.form !== 'exact' &&
  getRiskLevel(risk) >= getRiskLevel('high');

/** Fast pre-check, used before any Markdown or shell is parsed. */
export const mayHaveProposal = (artifact: Artifact): artifact is SkillArtifact =>
  isSkill(artifact) &&
  getDeclaredCapabilities(artifact, 'grant').some(isNarrowable) &&
  (artifact.document.commands.length > 0 || mayHaveShellBlock(artifact.document));

/** Returns proposals keyed by the broad grant's rule. Omits a proposal that would make an injected command abort. */
export function createGrantProposals(skill: SkillArtifact, tree: Tree, outline: Outline): Map<string, GrantProposal> {
  const { document, file } = skill;
  const injectedCommands = getActiveCapabilities(skill, 'command')
    .filter((command) => !isExampleCommand(command, document, outline))
    .map(({ subject }) => substituteArguments(subject, getArgumentNames(document), '"<argument>"'));
  const scripts = [...injectedCommands.map((command) => parseShell(command)), ...parseShellBlocks(document, outline)];
  const isBundled = (path: string): boolean => isRepositoryFile(path, { file, tree, use: 'text' });
  const allowsInjectedCommands = (grants: readonly Grant[]): boolean =>
    injectedCommands.every((command) => isCommandAllowed(substituteSessionVariables(command), grants) !== false);

  const declaredGrants = getDeclaredCapabilities(skill, 'grant');
  const narrowGrants = declaredGrants.filter((capability) => !isNarrowable(capability)).map(({ grant }) => grant);
  const proposals = new Map<string, GrantProposal>();
  for (const { grant: broadGrant } of declaredGrants.filter(isNarrowable).slice(0, MAX_GRANTS_NARROWED)) {
    const proposal = proposeGrants(broadGrant, scripts, narrowGrants, isBundled);
    const { grants } = proposal;
    const otherGrants = declaredGrants.map(({ grant }) => grant).filter(({ key }) => key !== broadGrant.key);
    if (grants.length === 0 || grants.length > MAX_GRANTS_PROPOSED) continue;
    if (allowsInjectedCommands([...otherGrants, ...grants])) proposals.set(broadGrant.rule, proposal);
  }
  return proposals;
}

const LIST_MARKER = /^\s*- $/;
const OPENING_QUOTE = /["']$/;
const GRANT_PATTERN = /\([^)]*\)/g;
/** As in `Bash (git *)`. */
const DETACHED_PATTERN = /^ +\(/;
const NEEDS_ESCAPING = /["{}]/;

/**
 * Creates a fix that replaces one `allowed-tools` entry with `grants`, in the list's style. Returns undefined if a
 * plain text replacement is not possible.
 */
export function createGrantReplacementFix(
  document: SkillDocument,
  { grant, span }: GrantCapability,
  grants: readonly Grant[],
): ProposedFix | undefined {
  const { text, data } = document;
  const spanMatchesRule =
    text.slice(span.start, span.end) === grant.rule && !DETACHED_PATTERN.test(getLineSuffix(text, span.end));
  if (!spanMatchesRule || span.end > document.bodyStart) return undefined;

  const value = data['allowed-tools'];
  const linePrefix = getLinePrefix(text, span.start);
  const isListItem = Array.isArray(value) && LIST_MARKER.test(linePrefix);
  const usesCommas =
    typeof value === 'string' ? value.replace(GRANT_PATTERN, '').includes(',') : !OPENING_QUOTE.test(linePrefix);
  const inlineSeparator = usesCommas ? ', ' : ' ';
  const rules = grants.map(({ rule }) => rule).join(isListItem ? detectLineEnding(text) + linePrefix : inlineSeparator);
  const isPlain = isListItem || findField(document, 'allowed-tools')?.style === 'PLAIN';
  if (!isPlain && NEEDS_ESCAPING.test(rules)) return undefined;
  return markFixUnsafe({ ...span, text: rules, description: 'Grant only the commands that the body shows' });
}

// Extracts the capabilities and restrictions of a skill or command file.
import { isGrantDisallowed } from '../../../grants/coverage.ts';
import type { Grant } from '../../../grants/grant.ts';
import { findAttachments, findInjectedCommands } from '../../../parsers/body.ts';
import { allowsModelInvocation } from '../../../parsers/frontmatter/fields.ts';
import { decodeBodyLinesWith, decodeBodyText } from '../../../parsers/header.ts';
import type { SkillDocument } from '../../../parsers/skill-document.ts';
import type { Capability, ExtractionResult, Restriction } from '../../capability.ts';
import { createGrantCapability } from '../../extractors/grants.ts';
import type { ReviewedFile, Revision } from '../../revision.ts';
import { extractFrontmatterHooks } from '../frontmatter-hooks.ts';
import { getSkillAvailability } from '../skill-file.ts';
import { extractForkCapabilities } from './agent.ts';
import {
  extractAttachmentCapabilities,
  findDirectoryNameAttachments,
  hasMentionInDirectoryName,
} from './attachments.ts';
import { extractInjectedCommands } from './injected-commands.ts';

const createDisallowedToolRestriction = (grant: Grant): Restriction => ({
  kind: 'grant',
  key: `disallowed ${grant.rule}`,
  subject: grant.rule,
  risk: 'low',
  removedMessage: 'is no longer in `disallowed-tools`',
  addedMessage: 'is now in `disallowed-tools`',
  grant,
});

const createManualOnlyRestriction = (document: SkillDocument): Restriction => ({
  kind: 'invocation',
  key: 'manual only',
  subject: allowsModelInvocation(document) ? 'skillOverrides' : 'disable-model-invocation',
  risk: 'medium',
  removedMessage: 'no longer keeps the model from invoking the skill',
  addedMessage: 'now keeps the model from invoking the skill',
});

/** The files on which a skill's capabilities can depend. `scripts` means those that its commands and grants run. */
export type DependencyScope = 'any' | 'scripts';

/** A test on an unparsed skill that passes whenever a feature may depend on files in `scope`. */
export interface DependencyMarker {
  scope: DependencyScope;
  /** Keys or values of the frontmatter. */
  keywords?: readonly string[];
  /** Substrings of the frontmatter. */
  substrings?: readonly string[];
  matchesBody?: (file: ReviewedFile, revisions: readonly Revision[]) => boolean;
}

/** One way in which a skill declares capabilities. */
interface SkillFeature {
  extract: (file: ReviewedFile, document: SkillDocument, revision: Revision) => Capability[];
  /** With a base, an unchanged skill that matches no marker is not parsed. */
  markers: readonly [DependencyMarker, ...DependencyMarker[]];
}

const COMMAND_DELIMITERS = [Buffer.from('!`'), Buffer.from('`!')];
const AT_SIGN = 0x40;

const hasInjectedCommands = ({ bytes }: ReviewedFile): boolean =>
  COMMAND_DELIMITERS.some((delimiter) => bytes.includes(delimiter)) &&
  findInjectedCommands(decodeBodyText(bytes), 0).length > 0;

function hasAttachments({ bytes, loadPaths }: ReviewedFile, revisions: readonly Revision[]): boolean {
  if (loadPaths.some(hasMentionInDirectoryName)) return true;
  if (!bytes.includes(AT_SIGN)) return false;
  const mentions = findAttachments(decodeBodyLinesWith(bytes, AT_SIGN), 0, []);
  return revisions.some(({ tree }) => extractAttachmentCapabilities(tree, loadPaths, mentions).length > 0);
}

function extractSkillGrants({ grants, disallowed }: SkillDocument, revision: Revision): Capability[] {
  const isGrantActive = (grant: Grant): boolean =>
    grant.scope.kind === 'nothing' || !isGrantDisallowed(disallowed, grant);
  return grants.map((declared) => createGrantCapability(declared, revision, isGrantActive(declared.grant)));
}

export const SKILL_FEATURES: readonly SkillFeature[] = [
  {
    extract: (_, { hooks, bytes }) => extractFrontmatterHooks(hooks, bytes),
    markers: [{ scope: 'scripts', keywords: ['hooks'] }],
  },
  {
    extract: extractInjectedCommands,
    markers: [{ scope: 'scripts', matchesBody: hasInjectedCommands }],
  },
  {
    extract: ({ loadPaths }, document, { tree }) =>
      extractAttachmentCapabilities(tree, loadPaths, [
        ...document.attachments,
        ...findDirectoryNameAttachments(loadPaths, document),
      ]),
    markers: [{ scope: 'any', keywords: ['arguments'], matchesBody: hasAttachments }],
  },
  {
    extract: (_, document, revision) => extractForkCapabilities(document, revision),
    markers: [{ scope: 'any', keywords: ['fork'] }],
  },
  {
    extract: (_, document, revision) => extractSkillGrants(document, revision),
    markers: [
      { scope: 'any', substrings: ['Skill('] },
      { scope: 'scripts', substrings: ['Bash(', 'Monitor(', 'PowerShell('] },
    ],
  },
];

export function extractSkillCapabilities(
  file: ReviewedFile,
  document: SkillDocument,
  revision: Revision,
): ExtractionResult {
  const { disallowed } = document;
  return {
    capabilities: SKILL_FEATURES.flatMap(({ extract }) => extract(file, document, revision)),
    restrictions: [
      ...disallowed
        .filter(({ scope, error }) => scope.kind !== 'nothing' || !error)
        .map(createDisallowedToolRestriction),
      ...(getSkillAvailability(file, revision).isModelInvocable ? [] : [createManualOnlyRestriction(document)]),
    ],
  };
}

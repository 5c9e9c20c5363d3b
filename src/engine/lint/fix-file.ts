import { isUtf8 } from 'node:buffer';
import type { Config } from '../../config/config.ts';
import type { Finding } from '../../core/finding.ts';
import { isSkillFile, type ReviewedFile, type Revision } from '../../hosts/revision.ts';
import { EMPTY_BODY_SIZE } from '../../parsers/body-size.ts';
import type { SkillArtifact } from '../../artifacts/artifact.ts';
import { parseSkillArtifact } from '../../artifacts/build.ts';
import { getSkillHostVerdicts } from '../../artifacts/host-verdicts.ts';
import { toFindings } from './findings.ts';
import { applySkillEdit, hasSameCapabilities } from './fix-safety.ts';
import { createRuleTable, lintInputs } from './run-rules.ts';

export interface FixedFile {
  path: string;
  before: Buffer;
  after: Buffer;
  fixCount: number;
}

const FIXABLE_RULES = createRuleTable((rule) => rule.fixable === true && rule.group !== 'permissions');
const MAX_FIXES_PER_FILE = 50;
/** Each attempt reparses the file, which is too slow to repeat often above this frontmatter length. */
const LARGE_FRONTMATTER_CHARS = 8_000;

function listSafelyFixableFindings(artifact: SkillArtifact, revision: Revision, config: Config): Finding[] {
  const hosts = getSkillHostVerdicts(artifact, [], revision.tree);
  const input = {
    artifact,
    revision,
    resources: [],
    hosts,
    bodySize: EMPTY_BODY_SIZE,
    suggestionOptions: { detailed: true, proposeGrants: false },
  };
  const fixable = lintInputs([input], config, FIXABLE_RULES)
    .flat()
    .filter(({ diagnostic }) => diagnostic.fix?.safe);
  return fixable.length > 0 ? toFindings(fixable, config).findings : [];
}

/** Applies safe fixes to `file` one at a time, reparsing after each. Returns undefined if no fix was applied. */
export function fixFile(file: ReviewedFile, revision: Revision, config: Config): FixedFile | undefined {
  // Rewriting the file would corrupt bytes that are not valid UTF-8.
  if (!isSkillFile(file) || file.readError || !isUtf8(file.bytes)) return undefined;
  const original = parseSkillArtifact(file, revision);
  const maxAttempts = original.document.frontmatter.head.length > LARGE_FRONTMATTER_CHARS ? 2 : MAX_FIXES_PER_FILE;
  const rejectedFingerprints = new Set<string>();
  let current = original;
  let fixCount = 0;
  while (fixCount + rejectedFingerprints.size < maxAttempts) {
    const nextFinding = listSafelyFixableFindings(current, revision, config).find(
      ({ fingerprint }) => !rejectedFingerprints.has(fingerprint),
    );
    if (!nextFinding?.fix) break;
    const edited = applySkillEdit(current, nextFinding.fix, revision);
    if (hasSameCapabilities(original, edited) && edited.document.text !== current.document.text) {
      current = edited;
      fixCount++;
    } else rejectedFingerprints.add(nextFinding.fingerprint);
  }
  return fixCount > 0 ? { path: file.path, before: file.bytes, after: current.file.bytes, fixCount } : undefined;
}

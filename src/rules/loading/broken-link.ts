import { removeDuplicatesBy } from '../../core/collections.ts';
import { getLineSuffix } from '../../core/text/lines.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { SkillArtifact } from '../../artifacts/artifact.ts';
import { findUnsetVariables, type UnsetVariable } from '../../hosts/claude-code/variables.ts';
import { findSpanAtOffset } from '../../parsers/markdown/outline.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample, EXAMPLE_DIRECTORY } from '../examples.ts';
import type { SkillRule } from '../rule.ts';
import {
  isAuthoringGuide,
  listMissingResourceTargets,
  listMissingSkillTargets,
  type MissingTarget,
} from './missing-targets.ts';
import { isForClaudeCode } from './target-host.ts';
import { explainUnsetVariable, getAbortSuppression } from './unset-variables.ts';

function* checkSymlinks({ file, path: skillPath, directory }: SkillArtifact, tree: Tree): Generator<Diagnostic> {
  for (const { name, path, kind } of file.readError
    ? [{ name: '', path: skillPath, kind: file.readError }]
    : directory.unresolvedEntries) {
    if (kind !== 'missing' && kind !== 'loop') continue;
    const reason = kind === 'loop' ? 'is part of a loop of symlinks' : 'points to a path that is not in the repository';
    yield {
      subject: `symlink ${name}`,
      sourceFile: { path },
      message: `The symlink to ${quoteText(tree.findSymlinkTarget(path) ?? '')} ${reason}, so Claude Code finds nothing there.`,
      help: "Commit the target, or delete the symlink. A symlink's path is relative to its own directory.",
    };
  }
}

const STARTS_PATH = /^"?\/[\w.]/;

/** Reports, for each unset variable, the first path in the body that starts with it. */
function checkUnsetVariablePaths(skill: SkillArtifact): Diagnostic[] {
  const { body, bodyStart, commands } = skill.document;
  // `$CLAUDE_PROJECT_DIR` without braces is usually quoted from a hook, where it works.
  const unsetVariableUses = findUnsetVariables(body, skill.file, 'text').filter(
    ({ variable }) => variable !== 'PROJECT_DIR',
  );
  if (unsetVariableUses.length === 0 || !isForClaudeCode(skill) || isAuthoringGuide(skill)) return [];
  const commandSpans = commands.map(({ span }) => span);
  const isInPath = ({ rawText, offset }: UnsetVariable): boolean =>
    STARTS_PATH.test(getLineSuffix(body, offset + rawText.length)) &&
    !findSpanAtOffset(commandSpans, bodyStart + offset);
  const firstUses = removeDuplicatesBy(unsetVariableUses.filter(isInPath), ({ variable }) => variable);
  const unassignedUses = firstUses.filter(({ variable }) => !body.includes(`CLAUDE_${variable}=`));
  return unassignedUses.map((unset) => {
    const { cause, help } = explainUnsetVariable(unset, skill.file, 'text');
    const start = bodyStart + unset.offset;
    const span = { start, end: start + unset.rawText.length };
    const message = `Claude cannot find this path, because ${cause}.`;
    return { subject: unset.rawText, span, message, help, ...getAbortSuppression(unset, skill) };
  });
}

function describeMissingTarget({
  target,
  caseVariantPath,
  isOutsideBundle,
}: MissingTarget): Pick<Diagnostic, 'message' | 'help'> {
  if (caseVariantPath) {
    return {
      message: `${quoteText(target)} does not exist on a case-sensitive file system, so Claude cannot use it there.`,
      help: `The file is spelled ${quoteText(caseVariantPath)}.`,
    };
  }
  if (isOutsideBundle) {
    return {
      message: `${quoteText(target)} is outside the skill's directory, so Claude does not find it once the skill is installed.`,
      help: "Move the file into the skill's directory.",
    };
  }
  return {
    message: `${quoteText(target)} does not exist, so Claude cannot use it.`,
    help: 'Commit the file, or correct the path.',
  };
}

const deduplicateByTarget = <T extends MissingTarget>(missingTargets: readonly T[]): T[] =>
  removeDuplicatesBy(missingTargets, ({ target }) => target);

export const brokenLink: SkillRule = {
  id: 'broken-link',
  group: 'loading',
  scope: 'skill',
  severity: 'warning',
  summary: 'A file that the skill links to or names does not exist, or a symlink is broken.',
  rationale:
    'Claude looks for the file, and then continues without it. This covers links in the body and in supporting Markdown files, a path such as `references/a.md` in a code span, and a path that starts with a variable which has no value.',
  remediation: 'Commit the file, or correct the path. A link is relative to the file that contains it.',
  examples: () => ({
    bad: createSkillExample('', 'Follow [the guide](guide.md).\n'),
    good: {
      ...createSkillExample('', 'Follow [the guide](guide.md).\n'),
      [`${EXAMPLE_DIRECTORY}/guide.md`]: 'Be brief.\n',
    },
  }),
  *check({ skill, resources, revision, index }) {
    const { tree } = revision;
    yield* checkSymlinks(skill, tree);
    if (index.variables.length > 0) yield* checkUnsetVariablePaths(skill);
    for (const missingTarget of deduplicateByTarget(listMissingSkillTargets(skill, index, revision))) {
      yield { subject: missingTarget.target, span: missingTarget.span, ...describeMissingTarget(missingTarget) };
    }
    for (const resource of resources) {
      for (const missingTarget of deduplicateByTarget(listMissingResourceTargets(resource, skill, tree))) {
        const { name, path } = resource;
        yield {
          subject: `${name} ${missingTarget.target}`,
          sourceFile: { path, position: missingTarget.position },
          ...describeMissingTarget(missingTarget),
        };
      }
    }
  },
};

import { removeDuplicatesBy } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import { formatInteger, quoteText } from '../../core/text/strings.ts';
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import type { ReadError } from '../../hosts/discovered-file.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample, EXAMPLE_DIRECTORY } from '../examples.ts';
import type { FileRule } from '../rule.ts';

const COMMIT_FILES_HELP = 'Commit the files themselves to this repository.';
const REDUCE_SIZE_HELP = 'Make it smaller; the limits are far above real use.';

const CAUSES: Partial<Record<ReadError, [cause: string, help: string]>> = {
  submodule: ['is a submodule', COMMIT_FILES_HELP],
  outside: ['is a symlink that leaves the repository', COMMIT_FILES_HELP],
  lfs: ['is a Git LFS pointer', COMMIT_FILES_HELP],
  unreadable: [
    'cannot be read as a checkout has it',
    'Make it an ordinary, readable file, with no filter, `ident` or encoding in `.gitattributes`.',
  ],
  'too-large': ['is too large to be read', REDUCE_SIZE_HELP],
};

const hasExcessiveNesting = ({ capabilities }: Artifact): boolean =>
  capabilities.some(
    ({ trigger, isActive, analysis }) => trigger === 'automatic' && isActive && analysis?.exceedsMaxDepth,
  );

/**
 * A dangling symlink may point into `node_modules`. `broken-link` reports those of a skill, and a program is graded by
 * its name.
 */
const mayLoadAfterInstall = (artifact: Artifact): boolean =>
  !isSkill(artifact) && artifact.kind !== 'memory' && artifact.loadPath.part !== 'program';

export const unreviewableContent: FileRule = {
  id: 'unreviewable-content',
  group: 'permissions',
  scope: 'file',
  severity: 'error',
  securitySeverity: 7,
  violatesStandard: true,
  summary:
    "Something that is reviewed is behind a submodule, an LFS pointer or a symlink out of the repository, or exceeds one of skillvet's limits.",
  rationale: 'The host may load what skillvet cannot read, and what was not read never passes.',
  remediation: 'Commit the files themselves, or `exclude` them if they are reviewed elsewhere.',
  examples: () => ({ bad: { [EXAMPLE_DIRECTORY]: { symlink: '../../../shared/notes' } }, good: createSkillExample() }),
  *check({ artifact, resources, revision: { tree } }) {
    const { document } = artifact;
    const directory = isSkill(artifact) ? artifact.directory : { unresolvedEntries: [], isTruncated: false };
    const createDiagnostic = (subject: string, path: string, cause: string, help: string): Diagnostic => ({
      subject,
      content: tree.findObjectId(path),
      sourceFile: { path },
      message: `${quoteText(path)} ${cause}, so what it gives Claude cannot be reviewed.`,
      help,
    });
    // An oversized SKILL.md is not loaded, which `file-too-large` reports.
    const isSkipped = artifact.loadPath.kind === 'skill' && artifact.loadPath.placement !== 'stray';
    const fileReadError = artifact.file.readError === 'too-large' && isSkipped ? undefined : artifact.file.readError;
    const parts = [
      { name: 'skill', path: artifact.path, readError: fileReadError },
      ...directory.unresolvedEntries
        .filter(({ path }) => path !== artifact.path)
        .map(({ name, path, kind }) => ({ name, path, readError: kind })),
      ...resources,
      ...getActiveCapabilities(artifact, 'script').map(({ input: { path, readError } }) => ({
        name: path,
        path,
        readError,
      })),
    ];
    const unreadableParts = parts.filter(({ readError }) => readError !== undefined);
    for (const { name, path, readError } of removeDuplicatesBy(unreadableParts, (part) => part.path)) {
      const [cause, help] = (readError && CAUSES[readError]) ?? [];
      if (cause && help) yield createDiagnostic(name, path, cause, help);
    }
    if (fileReadError === 'missing' && mayLoadAfterInstall(artifact)) {
      yield createDiagnostic(
        'link',
        artifact.path,
        'is a symlink to a file that the repository does not contain',
        COMMIT_FILES_HELP,
      );
    }
    if (!isSkill(artifact) && artifact.ignored?.isUnreviewable) {
      const { cause, help, span } = artifact.ignored;
      const diagnostic = createDiagnostic('syntax', artifact.path, cause, help);
      yield { ...diagnostic, sourceFile: undefined, span, message: `This file cannot be reviewed, because ${cause}.` };
    }
    const limitError = hasExcessiveNesting(artifact) ? 'has a command that nests too deeply' : document.limitError;
    if (limitError) yield createDiagnostic('limit', artifact.path, limitError, REDUCE_SIZE_HELP);
    if (directory.isTruncated) {
      const cause = `has more than ${formatInteger(LIMITS.filesPerSkill)} files in its directory`;
      yield {
        ...createDiagnostic('files', artifact.path, cause, REDUCE_SIZE_HELP),
        content: [...tree.snapshot.entries.values()].map(({ id }) => id).join(),
      };
    }
  },
};

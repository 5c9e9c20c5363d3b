import { HOST_DIRECTORY_PATTERN } from '../../core/facts/hosts.ts';
import { getLinePrefix, type Span } from '../../core/text/lines.ts';
import { getBasename, getDirname, isWithinDirectory, joinPath } from '../../core/text/paths.ts';
import { formatCount, parseWordSet, quoteText } from '../../core/text/strings.ts';
import type { SkillArtifact } from '../../artifacts/artifact.ts';
import { isPublished } from '../../artifacts/host-verdicts.ts';
import type { BodyIndex } from '../../parsers/body-index.ts';
import { isInCodeOrComment } from '../../parsers/markdown/outline.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

interface PathMatch {
  path: string;
  span: Span;
}

/** `/Users/ada/`, `/home/ada/` or `C:\Users\ada\`, at the start of a path. The user's name is captured. */
const HOME_PATH =
  /(?<=^|[\s"'`(=]|file:\/\/)(?:\/Users\/|\/home\/|[A-Z]:[\\/]{1,2}Users[\\/]{1,2})(\w[\w.-]{0,40})(?=[\\/]{1,2}[\w.])/g;
/** Placeholders, and the fixed accounts of containers and CI runners. */
const GENERIC_USER_NAMES = parseWordSet(`
  user users username user-name user_name name you me myuser someone somebody foo test dev developer x xx xxx
  shared public default claude agent sandbox runner node ubuntu ec2-user vscode coder codespace app appuser jovyan linuxbrew`);
const PLACEHOLDER_USER_NAME = /^(?:your|my)[\w-]*(?:name|user)|^your/;

/** A path through a skills directory. Captures the home prefix, the skill's directory and the skill's name. */
const INSTALLED_PATH = new RegExp(
  /(?<=^|[\s"'`(=])(?:(~\/|\$HOME\/|\$\{HOME\}\/)|\.\/|\$\{?CLAUDE_PROJECT_DIR\}?\/)?/.source +
    String.raw`(${HOST_DIRECTORY_PATTERN}/skills/([\w.-]{1,100}))/(?!SKILL\.md)[\w.][\w./-]{0,200}`,
  'g',
);
/** The line already tries other locations first, or shows the path only as an example. */
const FALLBACK_OR_EXAMPLE = /CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)|\b(?:[Ff]or example|[Ee]\.g\.|such as)/;
/** The path follows a code comment marker, the label of an example or of output, or a negation. */
const ILLUSTRATION =
  /(?:^|\s)(?:\/\/|\/\*)\s|\S\s+#\s|[❌✗]|\b(?:examples?|bad|wrong|incorrect|output|prints|returns)\W{0,2}:|\b(?:never|not|don't|avoid|instead of|rather than|like|prints|becomes)(?: (?:use|write|hard-?code))?\W{1,4}$/i;
const PARENT_DIRECTORY_LINK = /\]\(<?((?:\.\/)?\.\.\/[^\s()<>#]{1,500})/g;

const toPathMatch = ({ 0: path, index }: RegExpExecArray): PathMatch => ({
  path,
  span: { start: index, end: index + path.length },
});

const isFallbackOrExample = (text: string, offset: number): boolean =>
  FALLBACK_OR_EXAMPLE.test(getLinePrefix(text, offset));

/** Yields one diagnostic for all `matches`, located at the first. */
function* reportPathMatches(
  subject: string,
  matches: PathMatch[],
  reason: string,
  help: string,
): Generator<Diagnostic> {
  const [firstMatch] = matches;
  if (!firstMatch) return;
  const countNote = matches.length > 1 ? ` The skill has ${formatCount(matches.length - 1, 'more such path')}.` : '';
  yield {
    subject,
    size: matches.length,
    span: firstMatch.span,
    message: `${quoteText(firstMatch.path)} ${reason}.${countNote}`,
    help,
  };
}

function listHomePaths(text: string): PathMatch[] {
  if (!text.includes('Users') && !text.includes('/home/')) return [];
  const isRealUserName = (user = ''): boolean =>
    !GENERIC_USER_NAMES.has(user.toLowerCase()) && !PLACEHOLDER_USER_NAME.test(user.toLowerCase());
  return [...text.matchAll(HOME_PATH)]
    .filter((match) => isRealUserName(match[1]) && !isFallbackOrExample(text, match.index))
    .filter(({ index }) => !ILLUSTRATION.test(getLinePrefix(text, index)))
    .map(toPathMatch);
}

/** Lists paths to the skill's files that assume one install location. A project skill may use its actual location. */
function listInstallPaths(skill: SkillArtifact, tree: Tree): PathMatch[] {
  const { text } = skill.document;
  const names = [skill.name, getBasename(getDirname(skill.path))];
  if (!names.some((name) => text.includes(`/skills/${name}/`))) return [];
  const isExistingDirectory = (directory: string): boolean =>
    skill.file.loadPaths.some(({ path }) => `/${getDirname(path)}`.endsWith(`/${directory}`)) ||
    tree.resolvePath(directory).kind === 'directory';
  return [...text.matchAll(INSTALLED_PATH)]
    .filter(
      ({ 1: home, 2: directory = '', 3: name = '' }) =>
        names.includes(name) && (home !== undefined || !isExistingDirectory(directory)),
    )
    .filter(({ index }) => !isFallbackOrExample(text, index))
    .map(toPathMatch);
}

/** Lists links to files that are not installed with the skill. A plugin is installed in full. */
function listLinksOutsideBundle({ path, loadPath, document }: SkillArtifact, tree: Tree): PathMatch[] {
  const bundleRoot = loadPath.pluginRoot ?? getDirname(path);
  return [...document.body.matchAll(PARENT_DIRECTORY_LINK)].flatMap(({ 0: link, 1: target = '', index }) => {
    const resolution = tree.resolvePath(joinPath(getDirname(path), target));
    if (
      (resolution.kind !== 'file' && resolution.kind !== 'directory') ||
      isWithinDirectory(resolution.path, bundleRoot)
    ) {
      return [];
    }
    const end = document.bodyStart + index + link.length;
    return { path: target, span: { start: end - target.length, end } };
  });
}

function* checkLinksOutsideBundle(skill: SkillArtifact, tree: Tree, index: BodyIndex): Generator<Diagnostic> {
  const links = isPublished(skill) ? listLinksOutsideBundle(skill, tree) : [];
  const bundleKind = skill.loadPath.pluginRoot === undefined ? 'skill' : 'plugin';
  yield* reportPathMatches(
    'link',
    links.filter(({ span }) => !isInCodeOrComment(index.outline, span.start)),
    `is outside the ${bundleKind}'s directory, so the link breaks on every host once the ${bundleKind} is installed separately`,
    `Move the file into the ${bundleKind}'s directory, or link to it by its URL.`,
  );
}

export const fixedPath: SkillRule = {
  id: 'fixed-path',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  summary: "A path leads into someone's home directory, or assumes where the skill is installed.",
  rationale:
    'Hosts and installers put a skill in different directories, and copy only the skill, or the plugin that contains it. A link that leaves that directory is reported only for a skill that is published: one that is in no directory such as `.claude/skills`.',
  remediation: "Give paths from the skill's directory, and keep what the skill needs inside it.",
  examples: () => ({
    bad: createSkillExample('', 'Read /Users/ada/notes/style.md first.\n'),
    good: createSkillExample('', 'Read docs/style.md first.\n'),
  }),
  *check({ skill, document, index, revision: { tree } }) {
    yield* reportPathMatches(
      'home',
      listHomePaths(document.text),
      "is one person's home directory, so the path fails for everyone else, on every host",
      "Give the path from the skill's directory or the project's root.",
    );
    yield* reportPathMatches(
      'installed',
      listInstallPaths(skill, tree),
      'exists only if the skill is installed in that exact directory; hosts and installers use several',
      "Give the path from the skill's directory. In the body, Claude Code also fills in `${CLAUDE_SKILL_DIR}`.",
    );
    yield* checkLinksOutsideBundle(skill, tree, index);
  },
};

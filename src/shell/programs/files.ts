// Programs and shell builtins that work on files and text.
import { joinWords, type Word } from '../parse.ts';
import { isSafeShellAssignment } from '../variables.ts';
import {
  ANY_COMMAND,
  type ArgumentPredicate,
  createDestroyGrade,
  createHostRejectedGrade,
  createLowGrade,
  createMediumGrade,
  defineCommandOption,
  defineReadOnlyIfMatching,
  defineReadOnlyProgram,
  defineReadOnlyUnlessMatching,
  forbidArguments,
  matchArguments,
  matchEveryArgument,
  OVERWRITES,
  PRINTS_ENVIRONMENT,
  type Program,
  type ProgramTable,
  READ_ONLY,
} from './program.ts';

const TEST_OPERATOR = /^(?:\]|!?==?|-\w\w?)$/;
const STRICT_MODE = /^(?:[-+][eufx]*o pipefail ?|[-+][eufx]+ ?)+$/;
const REPORT_OUTPUT_OPTION =
  /^-(?:o|-?(?:out|report|shell|extract|vcs=(?!git$)|sql|write|strip|counted|found|ignored|categor|config|format-multi))|:\/\//;
const TAR_COMMAND_OPTION =
  /--(?:to-command|checkpoint-action|use-compress|rsh-command|info-script|new-volume-script)|(?:^| )-[IF]/;
const HELPER_PROGRAM_OPTION = /(?:^| )(?:-TT|--(?:unzip-command|filter|strip-program|diff-program))/;
const TAR_LIST_ARGUMENTS = /^-?t[zjJv]*f [^-:][^ :]*$/;

const escalateOnOption = (option: RegExp): Pick<Program, 'escalations'> => ({ escalations: [[option, ANY_COMMAND]] });
const isQuoted = ({ text }: Word): boolean => /^"[^]*"$/.test(text);

/** `printf -v` sets any variable. */
const isReadOnlyPrintf: ArgumentPredicate = ([format, ...values]) =>
  !format?.value.startsWith('-v') &&
  !(format?.unpredictable && !(isQuoted(format) && (values.length === 0 || /^"[^$`-]/.test(format.text))));

/** `test -v 'a[$(command)]'` runs the command, so an unpredictable word is rejected wherever `-v` is valid. */
const isReadOnlyTest: ArgumentPredicate = (args) =>
  args.every(
    (word, index) =>
      word.value !== '-v' &&
      (!word.unpredictable || (isQuoted(word) && TEST_OPERATOR.test(args[index + 1]?.value ?? ']'))),
  );

const areSafeVariableNames: ArgumentPredicate = (args) =>
  args.every(({ value }) => value === '-r' || isSafeShellAssignment(`${value}=`));

/** A second operand is the output file. */
const hasAtMostOneOperand: ArgumentPredicate = (args) =>
  args.every(({ value, unpredictable }) => !unpredictable && !/[*?[$]/.test(value)) &&
  args.filter(({ value }, index) => !/^-./.test(value) && !/^-[fswlcg]$/.test(args[index - 1]?.value ?? '')).length < 2;

/** An `-exec` action whose program is read-only with any arguments. */
const FIND_READING_ACTION =
  / -exec (?:wc|cat|head|tail|grep|ls|stat|du|basename|dirname) (?:(?!-exec|-ok|-delete|-f(?:print|ls))[^ ;+]+ )*[;+](?= |$)/g;

function isReadOnlyFind(args: readonly Word[]): boolean {
  const hasAmbiguousWord = args.some(({ value }) => value.includes(' ')) && args.some(({ value }) => value === '-exec');
  const remainingArguments = ` ${joinWords(args)}`.replace(FIND_READING_ACTION, '');
  return (
    !hasAmbiguousWord &&
    !args.some(({ unpredictable }) => unpredictable) &&
    !/ -(?:exec|ok|delete|fprint|fls)/.test(remainingArguments)
  );
}

export const FILE_PROGRAMS: ProgramTable = {
  [`ls cat head tail wc grep egrep fgrep zgrep zcat cut tr paste column nl tac rev fold fmt expand unexpand join comm cmp diff
    stat du df pwd cd pushd popd dirs echo cal sleep seq yes true false : which type whereis basename dirname realpath readlink
    md5 md5sum shasum sha1sum sha256sum sha512sum b2sum cksum od hexdump strings eza exa lsd tokei expr bc factor numfmt uuidgen
    pdfinfo zipinfo tput sha224sum sha384sum bzcat xzcat pr tsort whatis apropos readelf`]: READ_ONLY,
  'wait exit return break continue shift': defineReadOnlyIfMatching(/^\d*$/),
  'test [': defineReadOnlyProgram(isReadOnlyTest),
  printf: defineReadOnlyProgram(isReadOnlyPrintf),
  read: defineReadOnlyProgram(areSafeVariableNames),
  set: { ...defineReadOnlyIfMatching(STRICT_MODE), noArgumentGrade: PRINTS_ENVIRONMENT },
  'uniq xxd': defineReadOnlyProgram(hasAtMostOneOperand),
  sort: { ...defineReadOnlyUnlessMatching(/^(?:-[a-zA-Z]*o|--o|--co)/), ...escalateOnOption(/(?:^| )--co/) },
  'tree base64 base32 iconv shuf': defineReadOnlyUnlessMatching(/^(?:-[a-zA-Z]*[oR]|--o)/),
  file: defineReadOnlyUnlessMatching(/^(?:-[a-zA-Z]*C|--co)/),
  'rg ripgrep': {
    ...defineReadOnlyUnlessMatching(/^--(?:pre|hostname-bin)(?:=|$)/),
    ...escalateOnOption(/--(?:pre|hostname-bin)(?:[= ]|$)/),
  },
  'ag ack bat batcat': {
    ...defineReadOnlyUnlessMatching(/^--(?:pag|ackrc|output|generate)|^cache$/),
    ...escalateOnOption(/--pager/),
  },
  'less more pager zless man info perldoc': {
    ...defineReadOnlyProgram(matchEveryArgument(/^[\w./][\w./-]*$/)),
    ...escalateOnOption(/(?:^| )(?:-[PH]|--pager|--html|\+!)/),
  },
  'cloc scc xmllint': defineReadOnlyUnlessMatching(REPORT_OUTPUT_OPTION),
  pdftotext: defineReadOnlyIfMatching(/^(?:-layout )?\S+ -$/),
  'find gfind': {
    ...createHostRejectedGrade('can delete files or run commands through `-delete` and `-exec`'),
    readOnly: isReadOnlyFind,
    escalations: [
      [/(?:^| )-delete\b|-exec(?:dir)? rm /, createDestroyGrade('deletes files')],
      [/-exec(?:dir)? (?:ba|z|da)?sh /, { risk: 'high', reason: 'runs inline code', effect: 'code' }],
    ],
  },
  'fd fdfind': {
    ...createMediumGrade('can run a command on each file through `--exec`'),
    readOnly: forbidArguments(/^(?:-[a-zA-Z]*[xX]|--exec)/),
    ...escalateOnOption(/(?:^| )(?:-[xX]|--exec)/),
  },
  'mkdir touch mktemp rmdir mkfifo': createLowGrade('creates or removes empty files and directories'),
  'cp mv ln link tee patch sd chmod gzip gunzip bzip2 bunzip2 xz unxz zstd 7z ar cpio ditto pandoc convert magick ffmpeg ast-grep':
    OVERWRITES,
  unzip: { ...OVERWRITES, readOnly: matchArguments(/^-[lpv] [^-]\S*$/) },
  'zip install split sdiff diff3': {
    ...OVERWRITES,
    ...defineCommandOption(HELPER_PROGRAM_OPTION),
  },
  'tar gtar bsdtar': {
    ...createMediumGrade('can unpack files anywhere'),
    readOnly: matchArguments(TAR_LIST_ARGUMENTS),
    ...defineCommandOption(TAR_COMMAND_OPTION),
  },
  'rm unlink shred srm truncate trash rimraf': createDestroyGrade('can delete any file in the project'),
  'dd mkfs fdisk sfdisk parted diskutil wipefs blkdiscard': createDestroyGrade('can overwrite any file or disk'),
};

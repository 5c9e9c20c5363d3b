import { mayExpandToOption } from '../option-safety.ts';
import type { Grade } from '../risk.ts';
import {
  ANY_COMMAND,
  type ArgumentPredicate,
  createCredentialsGrade,
  createCriticalGrade,
  createDestroyGrade,
  createFetchGrade,
  createLowGrade,
  createMediumGrade,
  createPublishGrade,
  defineReadOnlyUnlessMatching,
  defineSubcommands,
  defineSubcommandsWithDefault,
  defineWrapper,
  forbidArguments,
  INSPECTS,
  matchArguments,
  type Program,
  type ProgramTable,
  READ_ONLY,
  SHELL_CODE,
} from './program.ts';

const RECORDS_CHANGES = createLowGrade('records work in the local repository');
const DISCARDS_CHANGES = createDestroyGrade('can discard uncommitted work');
const REWRITES_HISTORY = createMediumGrade('can rewrite local history');
const PUSHES = createPublishGrade('can push to any remote, and overwrite its history');
const RUNS_PROGRAM = /(?:^| )(?:--exec|-x|--upload-pack|--receive-pack|--extcmd|--open-files-in-pager)\b/;
const PROGRAM_SETTING =
  /\b(?:alias\.|core\.(?:pager|editor|fsmonitor|sshcommand|hookspath|askpass|gitproxy)|credential\.|diff\.external|sequence\.editor|include\.path)\S{0,200}[ =](?!cat\b|false\b)\S/i;
const SETS_PROGRAM = createCriticalGrade('can make git run any command');

const CHANGES_REMOTE = createMediumGrade('can point the repository at another remote');
const CHANGES_TREE = createMediumGrade('can change the work tree or its history');
const FETCHES: Program = {
  ...createMediumGrade('can fetch from any remote'),
  escalations: [[RUNS_PROGRAM, ANY_COMMAND]],
};
/** git accepts any unambiguous prefix of `--output`, `--ext-diff` and `--open-files-in-pager`. */
const GIT_READ_ONLY = defineReadOnlyUnlessMatching(/^--(?:ou(?!rs|tput-ind)|ext-|op|lost)/);

const LISTING_OPTION =
  /^(?:-[arvil]+|-n\d*|--(?:all|remotes|verbose|list|show-current|(?:no-)?(?:color|column|abbrev|contains|merged)|points-at|sort|format|ignore-case|omit-empty))(?:=|$)/;
/** After these options, an operand is a pattern or a commit, not the name of a new ref. */
const FORCES_LISTING = /^(?:-l|--list|--(?:no-)?(?:contains|merged)|--points-at)(?:=|$)/;

const isRefListing: ArgumentPredicate = (args) => {
  const words = args
    .filter((_, index) => !/^--(?:sort|format)$/.test(args[index - 1]?.value ?? ''))
    .map(({ value }) => value);
  const options = words.filter((word) => word.startsWith('-'));
  const hasNoName = options.length === words.length || options.some((option) => FORCES_LISTING.test(option));
  return hasNoName && !mayExpandToOption(args) && options.every((option) => LISTING_OPTION.test(option));
};

const defineRefCommand = (grade: Grade, deleteOption: RegExp): Program => ({
  ...grade,
  readOnly: isRefListing,
  subcommands: {
    '--list -l --show-current --contains --merged --no-merged --points-at': createLowGrade('lists branches or tags'),
  },
  escalations: [[deleteOption, createDestroyGrade('deletes branches or tags')]],
});

/** `-n` among plain flags. */
const DRY_RUN = /^(?:-[dxXfq]+ )*(?:-[dxXfq]*n[dxXfq]*|--dry-run)(?: -[dxXfq]+| --| [^- ]\S*)*$/;
const CONFIG_QUERY =
  /^(?:--(?:global|local|system|show-origin|show-scope|bool|int|null|name-only) )*(?:(?:--get|--get-all|--get-regexp|get)(?: [^- ]\S*)|[\w-]+\.\S+|--list|-l|list)(?: --(?:global|local|show-origin|show-scope))*$/;

const GIT = defineSubcommands(
  {
    [`status log diff show blame annotate shortlog describe rev-parse rev-list merge-base ls-files ls-tree cat-file
      for-each-ref show-ref show-branch name-rev diff-tree diff-index diff-files range-diff cherry whatchanged check-ignore
      check-attr count-objects fsck verify-commit verify-tag version var check-ref-format check-mailmap`]:
      GIT_READ_ONLY,
    grep: {
      ...defineReadOnlyUnlessMatching(/^(?:-[a-zA-Z]*O|--op|--ext-)/),
      escalations: [[/(?:^| )(?:-O|--open)/, ANY_COMMAND]],
    },
    'help merge-tree': INSPECTS,
    'push send-email send-pack subtree': PUSHES,
    'add commit mv init format-patch': RECORDS_CHANGES,
    notes: { ...RECORDS_CHANGES, subcommands: { 'list show': READ_ONLY } },
    'merge cherry-pick revert am apply archive bundle rm gc': CHANGES_TREE,
    'symbolic-ref': {
      ...CHANGES_TREE,
      readOnly: matchArguments(/^(?:(?:-q|--quiet|--short) )*[^- ]+(?: --short| -q)*$/),
    },
    'sparse-checkout lfs': defineSubcommandsWithDefault(
      { 'list ls-files status version': READ_ONLY, push: PUSHES },
      CHANGES_TREE,
    ),
    reflog: {
      ...defineReadOnlyUnlessMatching(/^(?:--ou|--ext-|(?:expire|delete|drop|write)$)/),
      escalations: [[/^(?:expire|delete|drop|write)\b/, createDestroyGrade('can destroy local history')]],
    },
    'checkout switch': {
      ...createMediumGrade('can switch branches, and overwrite uncommitted work'),
      subcommands: { '-b -c': RECORDS_CHANGES },
      escalations: [[/(?:^| )(?:-f|--force|--discard-changes|--|\.)(?: |$)/, DISCARDS_CHANGES]],
    },
    restore: { ...DISCARDS_CHANGES, subcommands: { '--staged': RECORDS_CHANGES } },
    reset: {
      ...DISCARDS_CHANGES,
      subcommands: { '--soft --mixed': REWRITES_HISTORY },
      noArgumentGrade: RECORDS_CHANGES,
      escalations: [[/--hard\b/, DISCARDS_CHANGES]],
    },
    clean: {
      ...createDestroyGrade('can delete untracked files'),
      readOnly: matchArguments(DRY_RUN),
      allowsOptionClusters: true,
      optionsWithValues: '-e',
      subcommands: { '-n --dry-run': createLowGrade('only shows what it would delete') },
    },
    rebase: { ...REWRITES_HISTORY, escalations: [[RUNS_PROGRAM, ANY_COMMAND]] },
    'update-ref prune filter-repo': createDestroyGrade('can destroy local history'),
    branch: defineRefCommand(createMediumGrade('can create, move or delete local branches'), /(?:^| )-D\b/),
    tag: defineRefCommand(createMediumGrade('can create or delete local tags'), /(?:^| )(?:-d|--delete)\b/),
    stash: defineSubcommands({
      'list show': GIT_READ_ONLY,
      'push save pop apply': RECORDS_CHANGES,
      'drop clear': createDestroyGrade('can drop stashed work'),
    }),
    worktree: defineSubcommands(
      { list: READ_ONLY },
      {
        ...createMediumGrade('can add or remove work trees'),
        escalations: [[/^remove.* (?:-f|--force)\b/, DISCARDS_CHANGES]],
      },
    ),
    remote: defineSubcommands(
      { 'show get-url': defineReadOnlyUnlessMatching(/:/) },
      { ...CHANGES_REMOTE, readOnly: matchArguments(/^(?:-v|--verbose)?$/) },
    ),
    'fetch pull': FETCHES,
    'ls-remote': {
      ...FETCHES,
      readOnly: forbidArguments(/^-(?!-(?:heads|branches|tags|refs|symref|exit-code|get-url|quiet|sort=.*)$|[htq]$)|:/),
    },
    clone: createFetchGrade('can download any repository'),
    credential: createCredentialsGrade('can print stored credentials'),
    config: defineSubcommands(
      { '--get --get-all --get-regexp --list -l get list': INSPECTS, 'user.name user.email': RECORDS_CHANGES },
      {
        ...SETS_PROGRAM,
        readOnly: matchArguments(CONFIG_QUERY),
        defaultSubcommand: createMediumGrade('can change a setting of git'),
        optionsWithValues: '-f --file',
      },
    ),
    bisect: defineSubcommands({ run: defineWrapper(), log: READ_ONLY }, { defaultSubcommand: RECORDS_CHANGES }),
    submodule: defineSubcommands(
      { foreach: SHELL_CODE, 'status summary': READ_ONLY },
      { readOnly: matchArguments(/^$/) },
    ),
    'filter-branch difftool mergetool for-each-repo merge-index hook': ANY_COMMAND,
  },
  {
    ...createCriticalGrade('can run any command, through `git -c alias.x=!…`'),
    optionsWithValues: '-C -c --git-dir --work-tree --namespace',
    versionOptions: '-v',
    escalations: [[PROGRAM_SETTING, SETS_PROGRAM]],
  },
);

/** `--config`, `--tool` and similar options disqualify every subcommand from being read-only. */
const VCS_READ_ONLY = defineReadOnlyUnlessMatching(/^--(?:con|deb|diff-cmd|ext)/);
const defineListingWithDefault = (defaultSubcommand: Program): Program =>
  defineSubcommandsWithDefault({ 'list l ls show log': VCS_READ_ONLY }, defaultSubcommand);
/** Lists refs without an operand, and creates a ref with one. */
const LISTS_OR_CREATES: Program = {
  ...defineListingWithDefault(createMediumGrade('can create, move or delete local branches')),
  readOnly: matchArguments(/^$/),
};

export const VERSION_CONTROL: ProgramTable = {
  git: GIT,
  'hg sl jj svn gt p4 fossil': defineSubcommands(
    {
      [`status st log diff show blame annotate info ls files root id identify summary branches tags heads parents paths tip
        version evolog interdiff smartlog opened changes`]: VCS_READ_ONLY,
      'branch bookmark bookmarks b tag': LISTS_OR_CREATES,
      'op operation workspace file config sparse': defineListingWithDefault(
        createMediumGrade('can change the work tree, its history or its settings'),
      ),
      'add new describe commit': RECORDS_CHANGES,
      git: defineSubcommandsWithDefault({ remote: defineListingWithDefault(CHANGES_REMOTE), fetch: FETCHES }, PUSHES),
      'push submit': PUSHES,
      'purge abandon revert': DISCARDS_CHANGES,
      util: ANY_COMMAND,
    },
    { ...createPublishGrade('can push or discard work'), optionsWithValues: '-R --repository' },
  ),
};

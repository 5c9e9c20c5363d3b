// The command-line clients of GitHub and GitLab.
import { hasOnlySafeOptions } from '../option-safety.ts';
import { joinWords } from '../parse.ts';
import {
  ANY_COMMAND,
  type ArgumentPredicate,
  createCredentialsGrade,
  createCriticalGrade,
  createDestroyGrade,
  createInstallGrade,
  createLowGrade,
  createMediumGrade,
  createPublishGrade,
  defineReadOnlyUnlessMatching,
  defineSubcommands,
  defineSubcommandsWithDefault,
  forbidArguments,
  INSPECTS,
  MANAGES_CREDENTIALS,
  PRINTS_ENVIRONMENT,
  type Program,
  type ProgramTable,
  READ_ONLY,
} from './program.ts';

const POSTS = createMediumGrade('can post on GitHub in your name', 'publish');
const DELETES = createDestroyGrade('can delete resources on GitHub');
const PRINTS_TOKEN = createCredentialsGrade('prints your GitHub token');
const CHANGES_DATA = createPublishGrade('changes data on GitHub');
/** Another method, a body from a file, or a mutation. */
const MAY_CHANGE_DATA = / (?:-[a-z]*X|--method)(?![ =]?GET(?: |$))|=@| --input|\bmutation\b|[Oo]verride/;
/** In any later position, `-X GET` could be the value of another option. */
const STARTS_WITH_GET = /^(?:[^- ]\S* )?(?:-X|--method)[ =]?GET(?: |$)/;
const REQUEST_BODY_OPTION = /^(?:-[a-z]*[fF]|--(?:field|raw-field|input))/;

const MUTATING_METHOD = /(?:-X|--method)[ =]?(?:POST|PUT|PATCH|DELETE)|\bmutation\b/i;
const IMPLIED_POST = /^(?!graphql|.*\bGET\b).* (?:-[fF]|--field|--raw-field|--input)\b/;
const REPOSITORY_ON_OTHER_HOST = /(?:-R|--repo)[ =]?(?!github\.com\/)[^ /]{1,200}\/[^ /]{1,200}\/\S/;
const FILTER_READS_ENVIRONMENT = /(?:-q|--jq)[ =].{0,500}(?:(?<![.\w])env\b|\$ENV)/;

/** Accepts a GET request, or a literal GraphQL query. */
const isReadOnlyApiCall: ArgumentPredicate = (args) => {
  const line = ` ${joinWords(args)}`;
  if (!hasOnlySafeOptions([], args, undefined) || MAY_CHANGE_DATA.test(line)) return false;
  const isGet = STARTS_WITH_GET.test(
    args
      .slice(0, 3)
      .map(({ text }) => text)
      .join(' '),
  );
  const isGraphQl =
    args[0]?.value === 'graphql' && !args.some(({ value, dynamic }) => dynamic && value.includes('query='));
  return isGraphQl || isGet || forbidArguments(REQUEST_BODY_OPTION)(args);
};

const READ_ONLY_SUBCOMMANDS: ProgramTable = {
  'list ls view status diff checks watch get check item-list field-list': defineReadOnlyUnlessMatching(/^-w$/),
};
const defineForgeCommand = (extraSubcommands: ProgramTable): Program =>
  defineSubcommands({ ...READ_ONLY_SUBCOMMANDS, ...extraSubcommands });

const GH = defineSubcommands(
  {
    'pr mr': defineForgeCommand({
      'create edit comment note close reopen ready lock update update-branch': POSTS,
      'review approve': createPublishGrade('can approve a pull request in your name'),
      merge: createPublishGrade('can merge any pull request'),
      checkout: createMediumGrade("can check out anyone's pull request"),
    }),
    'issue label project discussion': defineForgeCommand({
      'create edit comment note close reopen pin develop': POSTS,
      'delete transfer': DELETES,
    }),
    'run ci cache ruleset org': defineForgeCommand({
      download: createLowGrade('downloads the artifacts of a run'),
      'rerun cancel delete': createMediumGrade('can re-run or cancel workflows'),
    }),
    workflow: defineForgeCommand({
      'run enable disable': createPublishGrade('can start any workflow, deployments included'),
    }),
    'release gist': defineForgeCommand({
      'create upload edit': createPublishGrade('can publish files'),
      'delete delete-asset': DELETES,
      download: createMediumGrade('can download any release'),
    }),
    repo: defineForgeCommand({
      'delete archive rename': DELETES,
      'create edit fork sync deploy-key': createPublishGrade('can create or change repositories'),
      clone: createMediumGrade('can download any repository'),
    }),
    'secret variable ssh-key gpg-key': defineSubcommandsWithDefault({ 'list ls get': READ_ONLY }, MANAGES_CREDENTIALS),
    config: defineSubcommands({ list: READ_ONLY, get: defineReadOnlyUnlessMatching(/token/) }),
    auth: defineSubcommands(
      {
        status: {
          ...defineReadOnlyUnlessMatching(/^(?:-[a-z]*t|--show-token)/),
          escalations: [[/(?:^| )-a?t\b|--show-token/, PRINTS_TOKEN]],
        },
        token: PRINTS_TOKEN,
      },
      { defaultSubcommand: MANAGES_CREDENTIALS },
    ),
    api: {
      risk: 'high',
      reason: 'can do anything that your GitHub token may',
      readOnly: isReadOnlyApiCall,
      escalations: [
        [MUTATING_METHOD, CHANGES_DATA],
        [IMPLIED_POST, CHANGES_DATA],
      ],
    },
    'search status version': READ_ONLY,
    browse: INSPECTS,
    'copilot agent-task': ANY_COMMAND,
    alias: defineSubcommands({ list: READ_ONLY, 'set import': ANY_COMMAND }),
    'extension ext': defineSubcommands({
      list: READ_ONLY,
      'install upgrade exec': createInstallGrade('can install and run any extension'),
    }),
    'codespace cs': createPublishGrade('can run commands in a codespace'),
  },
  {
    ...createCriticalGrade('can run any command, through `gh alias set --shell`'),
    optionsWithValues: '-R --repo',
    escalations: [
      [REPOSITORY_ON_OTHER_HOST, createMediumGrade('contacts another host')],
      [FILTER_READS_ENVIRONMENT, PRINTS_ENVIRONMENT],
    ],
  },
);

export const FORGES: ProgramTable = { 'gh glab hub': GH };

// Clouds, secret stores, databases and the network.
import type { Grade } from '../risk.ts';
import {
  ANY_COMMAND,
  createCredentialsGrade,
  createCriticalGrade,
  createDestroyGrade,
  createFetchGrade,
  createMediumGrade,
  createPublishGrade,
  createSendGrade,
  defineCommandOption,
  defineReadOnlyUnlessMatching,
  defineSubcommands,
  defineSubcommandsWithDefault,
  defineWrapper,
  matchArguments,
  PIPED_COMMANDS,
  type Program,
  type ProgramTable,
  READ_ONLY,
} from './program.ts';

const SENDS_DATA = createSendGrade('sends data to another host');
const UPLOAD_OPTION =
  /(?:^| )(?:-[a-zA-Z]{0,4}[dFT]|--(?:data|form|json|upload|post-|body-))|(?:-X|--request|--method)[ =]?(?:POST|PUT|PATCH|DELETE)/;

const TRANSPORT_OPTION = /(?:^| )(?:-e|--rsh|-S|-o ?ProxyCommand)(?:=|$)/;

const READS_SECRETS = createCredentialsGrade('can read stored secrets');
const WITH_SECRETS = defineWrapper({
  optionsWithValues: '--env-file --env -p --project -c --config',
  minimumGrade: createMediumGrade('runs a command with stored secrets'),
});

const SHELL_ESCAPE = createCriticalGrade('can run any command through its shell escape');
const ANY_STATEMENT: Grade = { risk: 'high', reason: 'can read, change or drop any data in the database' };
/** Without a statement in its arguments, a client reads statements from standard input. */
const NO_STATEMENT =
  /^(?![^]*(?:(?:^| )(?:-[cefQ]|--(?:command|execute|eval|file|query)\b|\.[a-z]+(?: |$))|\b(?:select|pragma|ping|get|info)\b))/i;

const STATEMENT_ESCALATIONS = [
  [NO_STATEMENT, ANY_STATEMENT],
  [/(?:^| )(?:\.shell|\.system|\\!)/, ANY_COMMAND],
  [/\b(?:drop|truncate|delete from|flushall|flushdb)\b/i, createDestroyGrade('deletes data')],
] as const;
const DATABASE_CLIENT: Program = {
  ...ANY_STATEMENT,
  fixedArgumentGrade: createMediumGrade('runs statements in a database'),
  versionOptions: '-V -version',
  escalations: STATEMENT_ESCALATIONS,
};

/**
 * A statement such as `.shell` or `\!` runs a command. `noStatementPattern` matches arguments that contain no
 * statement.
 */
const defineClientWithShellEscape = (noStatementPattern: RegExp): Program => ({
  ...DATABASE_CLIENT,
  ...SHELL_ESCAPE,
  escalations: [
    [noStatementPattern, { ...SHELL_ESCAPE, fixedArgumentGrade: PIPED_COMMANDS }],
    ...STATEMENT_ESCALATIONS,
  ],
});

/** Graded by verb: `list` and `describe` are read-only, and most others modify live resources. */
const CLOUD: Program = {
  ...createPublishGrade('can change or delete cloud resources'),
  operand: 'resource',
  optionsWithValues: '--profile --region --project',
};

export const SERVICES: ProgramTable = {
  aws: { ...CLOUD, skippedOperandCount: 1 },
  [`gcloud gsutil bq az doctl oci linode-cli hcloud fly flyctl heroku vercel netlify wrangler firebase supabase
    render eksctl argocd flux nomad consul stripe eas s3cmd sentry-cli databricks`]: CLOUD,
  'pass gopass security secret-tool keyring ssh-keygen': READS_SECRETS,
  'vault bw': defineSubcommandsWithDefault(
    { 'status version': defineReadOnlyUnlessMatching(/^-address/) },
    READS_SECRETS,
  ),
  gpg: defineSubcommandsWithDefault(
    { '-k --list-keys --fingerprint': defineReadOnlyUnlessMatching(/^-/) },
    READS_SECRETS,
  ),
  'ssh-add': { ...READS_SECRETS, readOnly: matchArguments(/^-[lL]$/) },
  'op doppler infisical': defineSubcommands({ run: WITH_SECRETS }, { defaultSubcommand: READS_SECRETS }),
  'aws-vault sops chamber': defineSubcommands(
    { 'exec exec-env exec-file': { ...WITH_SECRETS, skippedOperandCount: 1 } },
    { defaultSubcommand: READS_SECRETS },
  ),
  railway: { ...CLOUD, subcommands: { run: WITH_SECRETS } },

  'redis-cli clickhouse-client cqlsh turso': DATABASE_CLIENT,
  'sqlite duckdb': defineClientWithShellEscape(/^(?:-(?!-?version)\S+ ?)*(?:[^- ]\S*)?$/),
  'psql mysql mariadb mongo mongosh sqlcmd usql pgcli': defineClientWithShellEscape(
    /^(?![^]*(?:^| )(?:-[a-zA-Z]*[cefQlV]|--(?:command|execute|eval|file|query|list)\b))/,
  ),
  'dropdb pg_restore mongorestore mysqladmin': createDestroyGrade('can replace or drop a database'),
  ollama: defineSubcommands({ 'list ls ps': READ_ONLY }),
  pg_isready: defineReadOnlyUnlessMatching(/^-[a-z]*[hd]/),
  'pg_dump mysqldump mongodump': createMediumGrade('can copy a whole database'),

  'curl wget aria2c': {
    ...createFetchGrade('can send anything to any host'),
    versionOptions: '-V',
    codeFileOptions: '-K --config',
    escalations: [[UPLOAD_OPTION, SENDS_DATA]],
  },
  'http https httpie xh grpcurl lynx w3m yt-dlp lwp-request lwp-download nscurl': {
    ...createFetchGrade('can send anything to any host'),
    escalations: [[/^(?:POST|PUT|PATCH|DELETE) /, SENDS_DATA]],
  },
  'sftp scp rsync': { ...createSendGrade('can send any file to any host'), ...defineCommandOption(TRANSPORT_OPTION) },
  'nc netcat ncat telnet ftp rclone mail sendmail mutt ngrok cloudflared': createSendGrade(
    'can send any file to any host',
  ),
  'socat lftp': ANY_COMMAND,
  'openssl nmap': { ...createFetchGrade('can connect to any host'), versionOptions: 'version' },
  'ping dig nslookup host whois traceroute': createMediumGrade('can carry data to any host in a name lookup'),
};

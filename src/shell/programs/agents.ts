// Coding agents. An agent without permission prompts runs any command that its prompt or input requests.
import { parseWordList } from '../../core/text/strings.ts';
import {
  ANY_COMMAND,
  createCriticalGrade,
  createInstallGrade,
  createMediumGrade,
  defineSubcommands,
  defineSubcommandsWithDefault,
  INSPECTS,
  MANAGES_CREDENTIALS,
  type Program,
  type ProgramTable,
  READ_ONLY,
} from './program.ts';

const NO_PROMPTS = createCriticalGrade('starts an agent that runs any command without asking');
const STARTS_AGENT = createMediumGrade('starts another agent, which has its own permissions');

const DISABLE_PROMPTS_OPTION = new RegExp(
  `(?:^| )(?:${parseWordList(`
    -y --yolo --yes --yes-always --force -f --full-auto --auto --auto-approve --autopilot --approve-for-me --trust-all-tools
    --trust-tools --skip-permissions-unsafe --(?:allow-)?dangerously-[\\w-]+ --allow-all[\\w-]* --allow-tool --allowed-?[tT]ools
    --auto_run --always-approve --no-confirm --settings --mcp-config --plugin-dir
    --(?:permission|approval)-mode[=\\s](?!plan|default|dontAsk)\\S+ (?:-a|--ask-for-approval)[=\\s]never
    (?:-s|--sandbox)[=\\s](?:danger-full-access|workspace-write) \\S*(?:approval_policy|sandbox_mode)=\\S+`).join(
    '|',
  )})(?:[= ]|$)`,
);

const defineAgent = (subcommands: ProgramTable = {}, fixedArgumentGrade = STARTS_AGENT): Program => {
  const session = { ...createCriticalGrade('can start another agent with its prompts turned off'), fixedArgumentGrade };
  return {
    ...session,
    versionOptions: '-v -V',
    defaultSubcommand: session,
    subcommands: {
      mcp: defineSubcommands({
        'list ls get': INSPECTS,
        'add add-json': createCriticalGrade('can register any command as a server'),
      }),
      'login logout auth setup-token': defineSubcommandsWithDefault({ 'status list': READ_ONLY }, MANAGES_CREDENTIALS),
      ...subcommands,
    },
    escalations: [[DISABLE_PROMPTS_OPTION, { ...NO_PROMPTS, fixedArgumentGrade: NO_PROMPTS }]],
  };
};

const PLUGINS = defineSubcommands({
  'validate list': READ_ONLY,
  'install i update enable link': createInstallGrade('can install any plugin, whose own hooks then run'),
  marketplace: defineSubcommands({ list: READ_ONLY }),
});

export const AGENTS: ProgramTable = {
  'claude @anthropic-ai/claude-code': defineAgent({
    'plugin plugins': PLUGINS,
    'doctor agents': INSPECTS,
    config: defineSubcommands({ 'list ls get': INSPECTS }),
  }),
  'gemini @google/gemini-cli qwen': defineAgent({ 'extensions skills': PLUGINS }),
  'codex @openai/codex': defineAgent({ 'sandbox debug': ANY_COMMAND }),
  'copilot @github/copilot cursor-agent aider aider-chat amp crush droid cline kilocode auggie kiro-cli q kimi vibe openhands interpreter gptme plandex':
    defineAgent(),
  // These agents have no permission prompts by default.
  'opencode opencode-ai goose pi': defineAgent({ 'models stats info': INSPECTS }, NO_PROMPTS),
};

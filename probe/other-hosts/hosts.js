// Drivers that run each host without authentication. `program` is relative to node_modules. `home` returns files for
// the home directory, and `env` additional variables. `list` returns the host's skills, each {file, name, description}
// or {file, error}. `chat` is the arguments for one turn, and `invoke` returns those for a user's `/name`. `offers`
// tests whether the text sent to the model lists a name.
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';

const XML_ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };
const escapeXml = (text) => text.replace(/[&<>"']/g, (char) => XML_ENTITIES[char]);
const isListedInXml = (sentText, name) =>
  [name, escapeXml(name)].some((text) => sentText.includes(`<name>${text}</name>`));

const codex = {
  program: '@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex',
  home: ({ url, project }) => ({
    '.codex/config.toml': [
      'model_provider = "mock"',
      'check_for_update_on_startup = false',
      `projects."${project}".trust_level = "trusted"`,
      'analytics = { enabled = false }',
      'features = { plugins = false, apps = false }',
      `model_providers.mock = { name = "mock", base_url = "${url}/v1", wire_api = "responses" }`,
    ].join('\n'),
  }),
  async list({ start, project }) {
    const child = start(['app-server'], ['pipe', 'pipe', 'ignore']);
    const closed = once(child, 'close');
    const messages = [
      { id: 1, method: 'initialize', params: { clientInfo: { name: 'probe', version: '0' } } },
      { method: 'initialized' },
      { id: 2, method: 'skills/list', params: { cwds: [project] } },
    ];
    child.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
    let reply;
    for await (const line of createInterface(child.stdout)) {
      if (JSON.parse(line).id !== 2) continue;
      reply = JSON.parse(line);
      child.stdin.end();
    }
    await closed;
    const [{ skills, errors }] = reply.result.data;
    return [
      ...skills.map((skill) => ({ ...skill, file: skill.path })),
      ...errors.map((error) => ({ file: error.path, error: error.message })),
    ];
  },
  chat: ['exec', 'hello'],
  offers: (sentText, name) => sentText.includes(`\n- ${name}: `),
};

/** A name may be empty, or end in a line break. */
const GEMINI_ENTRY = /^(.+\n|.*) \[Enabled\]\n {2}Description: ([^]*?)\n {2}Location: +(.*)$/gm;

const gemini = {
  program: '@google/gemini-cli/bundle/gemini.js',
  home: ({ project }) => ({
    '.gemini/trustedFolders.json': JSON.stringify({ [project]: 'TRUST_FOLDER' }),
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    }),
  }),
  env: ({ url }) => ({ GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: 'true' }),
  async list({ run }) {
    const { stdout } = await run(['skills', 'list']);
    return Array.from(stdout.matchAll(GEMINI_ENTRY), ([, name, description, file]) => ({ file, name, description }));
  },
  chat: ['--model', 'gemini-2.5-pro', '--prompt', 'hello'],
  offers: isListedInXml,
};

const COPILOT_ERROR = /• (.*?\.md): (.*)/g;

/** Copilot's list contains only the directory of each skill. */
const getCopilotSkillPath = (skill) =>
  path.join(skill.path, skill.path.endsWith('/commands') ? `${skill.name}.md` : 'SKILL.md');

const copilot = {
  program: '@github/copilot-linux-x64/copilot',
  home: ({ project }) => ({ '.copilot/config.json': JSON.stringify({ trustedFolders: [project] }) }),
  // The documented offline mode needs no authentication. The budget is raised so that the listing includes every case.
  env: ({ url }) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: 'mock',
    COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '1000000',
    SKILL_CHAR_BUDGET: '1000000',
  }),
  async list({ run, project }) {
    const { stdout, stderr } = await run(['skill', 'list', '--json']);
    return [
      ...JSON.parse(stdout).map((skill) => ({
        ...skill,
        file: getCopilotSkillPath(skill),
      })),
      ...Array.from(stderr.matchAll(COPILOT_ERROR), ([, file, error]) => ({
        file: path.resolve(project, file),
        error,
      })),
    ];
  },
  chat: ['--prompt', 'hello'],
  offers: isListedInXml,
};

const opencode = {
  program: 'opencode-linux-x64/bin/opencode',
  env: ({ url }) => ({
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'mock/m',
      share: 'disabled',
      snapshot: false,
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
          models: { m: {} },
        },
      },
    }),
  }),
  async list({ run }) {
    const { stdout } = await run(['debug', 'skill']);
    return JSON.parse(stdout).map((skill) => ({ ...skill, file: skill.location }));
  },
  chat: ['run', '--title', 'probe', 'hello'],
  invoke: (name) => ['run', '--title', 'probe', '--command', name],
  offers: isListedInXml,
};

export const HOSTS = { codex, gemini, copilot, opencode };

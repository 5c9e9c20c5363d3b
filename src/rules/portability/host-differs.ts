import { formatCount, quoteText } from '../../core/text/strings.ts';
import { CODEX_SETTINGS } from '../../hosts/codex/skills.ts';
import { type HostCompatibility, SKILL_LOADERS } from '../../hosts/compatibility.ts';
import type { OtherHostId } from '../../hosts/skill-loader.ts';
import { findOpenCodeCommands } from '../../hosts/opencode/skills.ts';
import { allowsModelInvocation, findField } from '../../parsers/frontmatter/fields.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createConfigFile, createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';
import { formatHostsWithVerb } from './host-messages.ts';
import { isRestrictingField } from './restricting-fields.ts';

const MANUAL_FIELD = 'disable-model-invocation';

const MANUAL_HELP_BY_HOST: Record<OtherHostId, string> = {
  codex: `For Codex, add \`${CODEX_SETTINGS}\` to the skill, with \`policy: {allow_implicit_invocation: false}\`.`,
  gemini: 'Gemini has no such setting, but asks the user before it loads any skill.',
  copilot: `For Copilot, write \`${MANUAL_FIELD}: true\`.`,
  opencode: 'For OpenCode, set `permission.skill.<name>` to `deny` in its settings, and accept this finding.',
};

/** The consequence when a host ignores each restricting field. */
const CONSEQUENCE_BY_FIELD = {
  'disallowed-tools': 'the model can still use those tools',
  disallowedTools: 'the model can still use those tools',
  'user-invocable': 'users can invoke the skill',
  paths: 'the skill is offered for all files',
  hooks: 'no hook checks a tool call',
  context: 'the skill runs in the main conversation',
};

function* checkManualInvocation(
  document: SkillDocument,
  configuredVerdicts: HostCompatibility[],
  isManualOnCodex: boolean,
): Generator<Diagnostic> {
  const hosts = configuredVerdicts.filter(({ modelInvocable }) => modelInvocable).map(({ host }) => host);
  if (hosts.length === 0 || (allowsModelInvocation(document) && !isManualOnCodex)) return;
  const setting = allowsModelInvocation(document) ? CODEX_SETTINGS : MANUAL_FIELD;
  yield {
    subject: MANUAL_FIELD,
    content: hosts.join(),
    span: findField(document, MANUAL_FIELD)?.keySpan,
    message: `${formatHostsWithVerb(hosts, 'ignores', 'ignore')} ${quoteText(setting)}, so the model can invoke this manual skill there.`,
    help: hosts.map((host) => MANUAL_HELP_BY_HOST[host]).join(' '),
  };
}

function* checkIgnoredRestrictions(
  document: SkillDocument,
  configuredVerdicts: HostCompatibility[],
): Generator<Diagnostic> {
  for (const [field, effect] of Object.entries(CONSEQUENCE_BY_FIELD)) {
    const hosts = configuredVerdicts
      .map(({ host }) => host)
      .filter((host) => !SKILL_LOADERS[host].supportedFields.includes(field));
    if (hosts.length === 0 || !isRestrictingField(document, field)) continue;
    yield {
      subject: field,
      span: findField(document, field)?.keySpan,
      message: `${formatHostsWithVerb(hosts, 'ignores', 'ignore')} ${quoteText(field)}, so ${effect} there.`,
      help: 'Check that the skill is safe on a host that ignores this field, then add an `ignore` entry.',
      resolution: 'review',
    };
  }
}

function* checkProseCommands({ body, bodyStart, commands }: SkillDocument): Generator<Diagnostic> {
  const injectedOffsets = new Set(commands.map(({ span }) => span.start));
  const proseCommands = findOpenCodeCommands(body, bodyStart).filter(({ span }) => !injectedOffsets.has(span.start));
  const [firstCommand] = proseCommands;
  if (!firstCommand) return;
  const countNote =
    proseCommands.length > 1 ? ` The same happens in ${formatCount(proseCommands.length - 1, 'more location')}.` : '';
  yield {
    subject: 'prose',
    content: JSON.stringify(proseCommands.map(({ command }) => command)),
    span: firstCommand.span,
    message: `When a user invokes the skill, OpenCode runs the text ${quoteText(firstCommand.command.trim(), 60)} as a shell command without asking, because it follows \`!\` and a backtick.${countNote}`,
    help: 'Put a space or another character between the `!` and the backtick.',
  };
}

export const hostDiffers: SkillRule = {
  id: 'host-differs',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  summary:
    "A host in the config's `hosts` lets the model invoke a manual skill, runs prose as a command, or drops a restriction.",
  rationale:
    'Only Copilot supports `disable-model-invocation` and `user-invocable`. None of the four supports `disallowed-tools`, `paths`, `hooks` or `context`. OpenCode runs whatever follows `!` and a backtick, up to the next backtick, even in prose.',
  remediation:
    'For Codex, mark a manual skill in `agents/openai.yaml` too. For OpenCode, do not end inline code with `!`.',
  examples: () => ({
    bad: { ...createSkillExample('', 'Prefer `vec!` over `Vec::new`.\n'), ...createConfigFile('hosts: [opencode]') },
    good: { ...createSkillExample('', 'Prefer `vec![]` over `Vec::new`.\n'), ...createConfigFile('hosts: [opencode]') },
  }),
  *check({ document, hosts }, config) {
    if (config.hosts.length === 0) return;
    const loadingVerdicts = hosts.filter(({ loadErrors }) => loadErrors.length === 0);
    const configuredVerdicts = loadingVerdicts.filter(({ host }) => config.hosts.includes(host));
    const isManualOnCodex = loadingVerdicts.some(({ host, modelInvocable }) => host === 'codex' && !modelInvocable);
    const diagnostics = [
      ...checkManualInvocation(document, configuredVerdicts, isManualOnCodex),
      ...checkIgnoredRestrictions(document, configuredVerdicts),
      ...(configuredVerdicts.some(({ host }) => host === 'opencode') ? checkProseCommands(document) : []),
    ];
    // The config names these hosts explicitly, so the severity does not depend on `portability`.
    for (const diagnostic of diagnostics) yield { ...diagnostic, severity: 'warning' };
  },
};

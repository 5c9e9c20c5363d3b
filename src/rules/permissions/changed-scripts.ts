// Diagnostics shared by `automatic-script-changed` and `trusted-script-changed`.
import { formatCount, formatList, quoteText } from '../../core/text/strings.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { type ChangedScript, getDeclaredCapabilities } from '../../hosts/capability.ts';
import { findProjectCodeGlob } from '../../resolver/application.ts';
import type { Diagnostic } from '../diagnostic.ts';

/** Per command. One additional finding summarizes the remaining scripts. */
const MAX_LISTED_SCRIPTS = 5;

export interface ScriptMessageOptions {
  /** How a command or grant runs the script, as in "runs automatically". */
  verbPhrase: string;
  help: string;
}

/** Names a hook by its event, because its command usually repeats the script's path or is too long to display. */
const formatOrigin = ({ origin, via }: ChangedScript): string =>
  origin.kind === 'hook' ? `the ${quoteText(origin.hook.event)} hook` : quoteText(via[0], 80);

/** Abbreviates a long chain to its first two steps, which explain the dependency, and its last, which locates it. */
function formatDependencyChain({ via: [, ...steps] }: ChangedScript): string {
  const quotedSteps = steps.map((step) => quoteText(step));
  const visibleSteps = quotedSteps.length > 3 ? [...quotedSteps.slice(0, 2), '…', quotedSteps.at(-1)] : quotedSteps;
  return visibleSteps.length > 0 ? `, through ${visibleSteps.join(' → ')}` : '';
}

function formatChangeMessage(changedScript: ChangedScript, owner: string, verbPhrase: string): string {
  const { change, subject, unresolvedText, effectSummary, isInferred } = changedScript;
  const script = quoteText(subject);
  const effect = `what ${formatOrigin(changedScript)} in ${owner} ${verbPhrase}${formatDependencyChain(changedScript)}`;
  const verb = isInferred ? 'may be' : 'is';
  if (change === 'reached') return `After this change, ${script} ${verb} part of ${effect}.`;
  const action = {
    added: `adds ${script}`,
    edited: `edits ${script}`,
    deleted: `removes ${script}`,
    'made-executable': `sets the execute bit of ${script}`,
  }[change];
  if (effectSummary) return `This change ${action}, which is part of ${effect}. It now ${effectSummary}.`;
  if (unresolvedText === undefined) return `This change ${action}. It ${verb} part of ${effect}.`;
  return `This change ${action}. It may be part of ${effect}, since the reference ${quoteText(unresolvedText, 80)} cannot be resolved.`;
}

/** Matches a message of `formatChangeMessage` about a file. Captures the action, the command and the unresolved cause. */
const FILE_CHANGE_MESSAGE =
  /^This change (adds|edits) `[^`#]*`\. (It|In [^,`]+, it)( (?:is|may be) part of (?:`[^`]*`|[^`,])*)(?:, through (?:`[^`]*`|[ →…])+)?(, since .*)?\.$/;

/**
 * Rewrites a `message` of `createScriptDiagnostics` for `fileCount` files, without its script and dependency chain, so that the findings of
 * one command have equal messages. Returns undefined for any other message.
 */
export function generalizeScriptMessage(message: string, fileCount: number): string | undefined {
  const [, action, pronoun = '', predicate = '', cause = ''] = FILE_CHANGE_MESSAGE.exec(message) ?? [];
  const subject = pronoun === 'It' ? 'Each' : pronoun.replace(/it$/, 'each');
  return action && `This change ${action} ${formatCount(fileCount, 'file')}. ${subject}${predicate}${cause}.`;
}

const DELETED_HELP =
  'Restore it, or remove the command too. Otherwise check what runs, or is no longer checked, without it.';

/** An automatic command with this many inputs in one source directory imports the application. */
const MIN_APPLICATION_INPUTS = 5;

/** Appends to `help` the `project-code` entry that exempts `script`, if the command's imports cover the application. */
function appendProjectCodeHelp(help: string, script: ChangedScript, head: Artifact): string {
  const glob =
    script.trigger === 'automatic' && script.via.length > 1 ? findProjectCodeGlob(script.input.path) : undefined;
  if (glob === undefined) return help;
  const inputCount = getDeclaredCapabilities(head, 'script').filter(
    ({ input, trigger }) => trigger === 'automatic' && findProjectCodeGlob(input.path) === glob,
  ).length;
  if (inputCount < MIN_APPLICATION_INPUTS) return help;
  return `${help} The command imports ${formatCount(inputCount, 'file')} of the application. To stop reviewing edits to them, add ${quoteText(`project-code: [${JSON.stringify(glob)}]`)} to the config on the base branch.`;
}

/** Omits a newly reachable script if the script that references it is also in `scripts`. */
function filterRootCauses(scripts: readonly ChangedScript[]): ChangedScript[] {
  const changedSubjects = new Set(scripts.map(({ subject }) => subject));
  return scripts.filter(({ change, via }) => change !== 'reached' || !changedSubjects.has(via.slice(1).at(-1) ?? ''));
}

export function* createScriptDiagnostics(
  scripts: readonly ChangedScript[],
  head: Artifact,
  { verbPhrase, help }: ScriptMessageOptions,
): Generator<Diagnostic> {
  const owner = quoteText(head.name);
  for (const [command, group] of Map.groupBy(filterRootCauses(scripts), ({ via }) => via[0])) {
    const listedScripts = group.length > MAX_LISTED_SCRIPTS + 1 ? group.slice(0, MAX_LISTED_SCRIPTS) : group;
    for (const script of listedScripts) {
      const { subject, input, change, line = 1 } = script;
      const message = formatChangeMessage(script, owner, verbPhrase);
      const scriptHelp = appendProjectCodeHelp(help, script, head);
      const span = head.capabilities.find(({ key }) => key === script.origin.key)?.span;
      yield change === 'deleted'
        ? { subject, span, message, help: DELETED_HELP }
        : { subject, sourceFile: { path: input.path, position: { line, column: 1 } }, message, help: scriptHelp };
    }
    const unlistedScripts = group.slice(listedScripts.length).map(({ subject }) => quoteText(subject));
    if (unlistedScripts.length === 0) continue;
    const isCertain = group.every(({ isInferred, unresolvedText }) => !isInferred && unresolvedText === undefined);
    yield {
      subject: `more through ${command}`,
      span: group[0].span,
      message: `This change ${isCertain ? 'affects' : 'may affect'} ${formatCount(group.length, 'part')} of what ${formatOrigin(group[0])} in ${owner} ${verbPhrase}. Those with no finding of their own are ${formatList(unlistedScripts, 3)}.`,
      help: appendProjectCodeHelp('Read these too.', group[0], head),
    };
  }
}

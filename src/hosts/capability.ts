// The capability model. The permission diff, change detection, fix safety and the report all derive from it.
import type { Span } from '../core/text/lines.ts';
import type { PermissionVerdict } from '../grants/command-matching.ts';
import type { Grant } from '../grants/grant.ts';
import type { Hook } from '../parsers/hooks.ts';
import type { JsonPath } from '../parsers/json/document.ts';
import type { CommandAnalysis } from '../shell/command-analysis.ts';
import type { Grade, Risk } from '../shell/risk.ts';
import type { Tree } from '../snapshot/tree.ts';
import type { ReadError } from './discovered-file.ts';

interface CapabilityBase extends Grade {
  /** Two capabilities are identical exactly when their keys are equal. Grants are also compared by coverage. */
  key: string;
  /** The name used in reports and `ignore` entries. */
  subject: string;
  /** Whether the capability runs automatically or when the model invokes it. */
  trigger: 'automatic' | 'model';
  /** The span of the declaration. */
  span: Span;
  /** False if the host is known to ignore the declaration. */
  isActive: boolean;
  /** The declaration is invalid, so the measured release of the host discards it. It is still graded. */
  isDropped?: true;
  /** The analysis of the capability's shell commands. Dependency resolution starts from it. */
  analysis?: CommandAnalysis | undefined;
}

export interface GrantCapability extends CapabilityBase {
  kind: 'grant';
  grant: Grant;
  /** Replaces the default help, whose examples have Claude Code's syntax. */
  help?: string;
}

export interface HookCapability extends CapabilityBase {
  kind: 'hook';
  hook: Hook;
}

/** An injected command. */
export interface CommandCapability extends CapabilityBase {
  kind: 'command';
  analysis: CommandAnalysis;
  /** The command with insignificant whitespace removed. */
  identity: string;
  /** The command is a fenced block rather than a code span. */
  block: boolean;
  allowed: PermissionVerdict;
  /** A deny or ask rule in the project settings matches the command. */
  denied: boolean;
  /** The host skips the command and continues without its output. */
  skipped: boolean;
}

export interface AttachmentCapability extends CapabilityBase {
  kind: 'attachment';
  /** The raw path of the mention. */
  path: string;
  outside: boolean;
  /** The file name indicates credentials. The file need not exist in the repository. */
  secret: boolean;
  /** The attached repository files, or the submodule that contains the path. */
  targets: string[];
}

/** A script that another capability runs, directly or transitively. */
export interface ScriptCapability extends CapabilityBase {
  kind: 'script';
  input: Input;
  /** The capability that runs the script. */
  origin: Capability;
  /** The dependency chain, starting with the subject of `origin`. */
  via: [string, ...string[]];
  /** The automatic `origin` is not known to run the script: its code only names it, or a pattern that matches it. */
  isInferred?: true;
}

export interface ChangedScript extends ScriptCapability {
  /** `reached`: the script is unchanged, but this capability did not run it before. */
  change: 'added' | 'edited' | 'deleted' | 'reached' | 'made-executable';
  /** For a task, the line that differs. */
  line?: number | undefined;
  /** For a conservative input, the text of the unresolved reference through which the command may run it. */
  unresolvedText?: string | undefined;
  /** For a bundled script that only a general grant runs, a verb phrase with the effects that the change adds. */
  effectSummary?: string | undefined;
}

/** A hook, server or other code of a plugin that loads automatically from `.claude/skills`. */
export interface PluginCapability extends CapabilityBase {
  kind: 'plugin';
}

/** Selects the rule that reports a capability (`<level>-setting`) and its help text. */
export interface Alert {
  level: 'dangerous' | 'risky' | 'unknown' | 'ignored';
  help: string;
}

/** An MCP or language server. */
export interface ServerCapability extends CapabilityBase {
  kind: 'server';
  name: string;
  /** The command line of a local server. */
  command?: string;
  /** Set for a remote server. */
  alert?: Alert;
}

/** A setting or agent field that widens permissions. */
export interface SettingCapability extends CapabilityBase {
  kind: 'setting';
  /** The command line, if the setting is a command. */
  command?: string;
  /** Set for any other setting that produces a finding. */
  alert?: Alert;
  /** The key of a wider setting. Replacing that setting with this one adds nothing. */
  impliedBy?: string;
}

/** An action that may occur without a permission prompt. `reason` is a verb phrase that follows `subject`. */
export type Capability =
  | GrantCapability
  | HookCapability
  | CommandCapability
  | AttachmentCapability
  | ScriptCapability
  | PluginCapability
  | ServerCapability
  | SettingCapability;

/** A limit on what Claude may do. Removing one widens permissions. */
export interface Restriction {
  kind: 'grant' | 'invocation' | 'setting' | 'hook';
  key: string;
  subject: string;
  risk: Risk;
  /** This and `addedMessage` are verb phrases that follow `subject`. */
  removedMessage: string;
  addedMessage: string;
  /** Set for a permission rule. The rule counts as removed only if the remaining rules do not cover it. */
  grant?: Grant;
  /** An `ask` rule, which does not substitute for a `deny` rule. */
  isAskRule?: true;
  /** Set for an allowlist. Adding an entry counts as removing the restriction. */
  allowedEntries?: readonly string[];
  /** The grants that take precedence over this rule. Only a host whose rules are ordered has any. */
  exceptions?: readonly Grant[];
  /** The key that declares the restriction, if it cannot be derived from `kind` and `subject`. */
  jsonPath?: JsonPath;
}

/** The capabilities and restrictions that a file declares. */
export interface ExtractionResult {
  /** Automatic capabilities come first. */
  capabilities: Capability[];
  restrictions: Restriction[];
}

/** A file, or part of a file, that determines the behavior of a reviewed file. */
export interface Input {
  /** The real path of the file, or of the unresolved symlink or submodule that blocks it. The file may be missing. */
  path: string;
  /** Set for one task in a file of several: its name and the text that determines what it runs. */
  part?: {
    name: string;
    text: string;
    /** Maps each line of `text` to its line number in the file. */
    lines?: readonly number[];
  };
  /** The content, if the entire file was resolved. */
  bytes?: Buffer;
  /** The reason that the file could not be read. */
  readError?: ReadError;
  /** The file is executed by path, which requires the executable bit. */
  isProgram?: boolean;
  /** A shell interprets the file. */
  isShell?: boolean;
  /** For a missing file or application code, the capability that runs it. */
  referencedBy?: Capability;
}

/** Returns a name such as `tools/a.sh` or `package.json#lint`. */
export const formatInputName = ({ path, part }: Input): string => (part ? `${path}#${part.name}` : path);

/** Returns a string that identifies the input's content, or undefined for a missing file. */
export const findInputContentId = ({ path, part }: Input, tree: Tree): string | undefined =>
  part?.text ?? tree.findObjectId(path);

/** Whether the capability is an automatic read-only command. No rule reports the addition of one. */
export const isExemptReadOnlyCommand = ({ kind, trigger, analysis }: Capability): boolean =>
  trigger === 'automatic' && (kind === 'command' || kind === 'setting') && analysis?.isReadOnly === true;

type CapabilityOfKind<K> = Extract<Capability, { kind: K }>;

/** Returns the capabilities of `kind`, active or not. */
export const getDeclaredCapabilities = <K extends Capability['kind']>(
  { capabilities }: { capabilities: readonly Capability[] },
  kind: K,
): CapabilityOfKind<K>[] =>
  capabilities.filter((capability): capability is CapabilityOfKind<K> => capability.kind === kind);

/** Returns the active capabilities of `kind`. */
export const getActiveCapabilities = <K extends Capability['kind']>(
  { capabilities }: { capabilities: readonly Capability[] },
  kind: K,
): CapabilityOfKind<K>[] =>
  capabilities.filter(
    (capability): capability is CapabilityOfKind<K> => capability.kind === kind && capability.isActive,
  );

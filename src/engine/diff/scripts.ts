// Finds the scripts of a file that a change affects and that need their own finding.
import { posix } from 'node:path';
import { removeDuplicatesBy } from '../../core/collections.ts';
import {
  type Capability,
  type ChangedScript,
  findInputContentId,
  getDeclaredCapabilities,
  type Input,
  isExemptReadOnlyCommand,
  type ScriptCapability,
} from '../../hosts/capability.ts';
import type { Revision } from '../../hosts/revision.ts';
import { isEquivalentInput } from '../../resolver/equivalence.ts';
import { decodeInput } from '../../resolver/files.ts';
import { findFileLanguage, findProgramLanguage } from '../../resolver/languages/source.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import type { RevisionPair } from './revisions.ts';

type Scripts = readonly ScriptCapability[];
type ScriptDifference = Pick<ComparedScript, 'change' | 'line' | 'baseInput'>;

export interface ComparedScript extends ChangedScript {
  /** The input that the same command resolves to at the merge base. */
  baseInput?: Input | undefined;
}

const splitInputLines = (input: Input | undefined): string[] =>
  input ? (input.part?.text ?? decodeInput(input)).split('\n') : [];

/** Returns the number of the first line of `input` that differs from `baseInput`. */
function findFirstChangedLine(input: Input, baseInput: Input | undefined): number | undefined {
  const [baseLines, headLines] = [splitInputLines(baseInput), splitInputLines(input)];
  const index = headLines.findIndex((text, lineIndex) => text !== baseLines[lineIndex]);
  if (input.part) return input.part.lines?.at(index);
  // There is no line after a trailing line break, so clamp to the last line.
  return Math.min(index + 1, headLines.at(-1) ? headLines.length : headLines.length - 1) || undefined;
}

const indexBySubject = (scripts: Scripts): Map<string, ScriptCapability> =>
  new Map(scripts.map((script) => [script.subject, script]));

const isNamedByGrant = ({ subject }: Capability, { path }: Input): boolean =>
  new RegExp(`(?<![\\w-])${RegExp.escape(posix.parse(path).name)}(?![\\w-])`).test(subject);

/**
 * A critical grant such as `Bash(npm *)` already runs any code, so only a script that it names directly is reported.
 */
const isImpliedByCriticalGrant = ({ origin, input, via }: ScriptCapability): boolean =>
  origin.kind === 'grant' &&
  origin.risk === 'critical' &&
  (input.part !== undefined || via.length > 1 || !isNamedByGrant(origin, input));

/** A wildcard such as `Bash(python3 tools/*)` also matches files of other languages, which its interpreter rejects. */
function isForOtherInterpreter({ origin, input, via }: ScriptCapability): boolean {
  if (origin.kind !== 'grant' || via.length > 1 || input.part || isNamedByGrant(origin, input)) return false;
  const interpreterLanguage = findProgramLanguage(origin.analysis?.steps[0]?.words[0]?.value ?? '');
  if (interpreterLanguage !== 'python' && interpreterLanguage !== 'javascript') return false;
  return (findFileLanguage(input.path) ?? interpreterLanguage) !== interpreterLanguage;
}

function diffScript(
  script: ScriptCapability,
  baseScript: ScriptCapability | undefined,
  revisions: RevisionPair,
): ScriptDifference | undefined {
  const { input, trigger } = script;
  const [baseTree, headTree] = [revisions.mergeBase.tree, revisions.head.tree];
  const content = findInputContentId(input, headTree);
  const createDifference = (change: ScriptDifference['change']): ScriptDifference => ({
    change,
    line: findFirstChangedLine(input, baseScript?.input),
    baseInput: baseScript?.input,
  });
  if (!baseScript) {
    const baseFileId = baseTree.findObjectId(input.path);
    if (baseFileId === headTree.findObjectId(input.path)) return createDifference('reached');
    return createDifference(baseFileId && !input.part ? 'edited' : 'added');
  }
  if (findInputContentId(baseScript.input, baseTree) !== content && !isEquivalentInput(baseScript.input, input)) {
    return createDifference('edited');
  }
  if (trigger === 'automatic' && baseScript.trigger === 'model') return createDifference('reached');
  const becameExecutable =
    input.isProgram === true && headTree.isExecutable(input.path) && !baseTree.isExecutable(baseScript.input.path);
  return becameExecutable ? createDifference('made-executable') : undefined;
}

/**
 * Returns the scripts whose executed content changed. A script that only moved or replaced a symlink is unchanged.
 * `scriptsResolvedAtBase` is the result of resolving the head's commands against the merge base.
 */
export function listChangedScripts(
  { base, head }: { base: Artifact | undefined; head: Artifact },
  scriptsResolvedAtBase: Scripts,
  revisions: RevisionPair,
): ComparedScript[] {
  const [baseScripts, headScripts] = [
    base ? getDeclaredCapabilities(base, 'script') : [],
    getDeclaredCapabilities(head, 'script'),
  ];
  const baseCapabilityKeys = new Set(base?.capabilities.filter(({ isActive }) => isActive).map(({ key }) => key));
  const headScriptsBySubject = indexBySubject(headScripts);
  const baseScriptsBySubject = indexBySubject([
    ...baseScripts,
    ...scriptsResolvedAtBase.filter(
      ({ origin }) => !isExemptReadOnlyCommand(origin) || baseCapabilityKeys.has(origin.key),
    ),
  ]);

  const getContentKey = ({ input, trigger }: ScriptCapability, { tree }: Revision): string =>
    JSON.stringify([trigger, findInputContentId(input, tree)]);
  const removedScripts = baseScripts.filter(({ subject }) => !headScriptsBySubject.has(subject));
  const unmatched = Map.groupBy(removedScripts, (script) => getContentKey(script, revisions.mergeBase));
  const changedScripts = headScripts.flatMap((script) => {
    if (isImpliedByCriticalGrant(script) || isForOtherInterpreter(script)) return [];
    const baseScript =
      baseScriptsBySubject.get(script.subject) ?? unmatched.get(getContentKey(script, revisions.head))?.pop();
    const difference = diffScript(script, baseScript, revisions);
    return difference ? { ...script, ...difference } : [];
  });

  // Report a script as deleted if its command remains and has no other changed script. A different file may now run
  // instead.
  const changedOriginKeys = new Set(changedScripts.map(({ origin }) => origin.key));
  const unchangedOrigins = new Map(
    head.capabilities
      .filter(({ key, isActive }) => isActive && !changedOriginKeys.has(key))
      .map((capability) => [capability.key, capability]),
  );
  const unmatchedScripts = new Set([...unmatched.values()].flat());
  const deletedScripts = removedScripts.filter(
    (script) =>
      unmatchedScripts.has(script) && script.trigger === 'automatic' && unchangedOrigins.has(script.origin.key),
  );
  return [
    ...changedScripts,
    ...removeDuplicatesBy(deletedScripts, ({ origin }) => origin).map((script) => ({
      ...script,
      change: 'deleted' as const,
    })),
  ];
}

// Collects the unresolved references and conservative inputs of one automatic command.
import { memoizeInSession } from '../core/cache.ts';
import { removeDuplicatesBy } from '../core/collections.ts';
import type { Capability, Input } from '../hosts/capability.ts';
import { type ConservativeInputs, createCauseFinder, type ReachedReference } from './conservative-inputs.ts';
import type { ResolverFiles } from './files.ts';
import type { DependencyNode } from './graph.ts';
import type { CodeReference } from './reference.ts';
import { getInputText, type LocatedReference, locateReference } from './unresolved.ts';

const FUNCTION_DEFINITION = /(?:^|[;{&])[ \t]*(?:function[ \t]+([\w:.-]+)|([\w:.-]+)[ \t]*\(\))/gm;
/** Per command. All of them count for its conservative inputs. */
const MAX_LISTED_REFERENCES = 200;

export interface CommandRoot {
  reference: CodeReference;
  node: DependencyNode;
}

interface Visit extends Omit<ReachedReference, 'reference'> {
  node: DependencyNode;
  isConservative: boolean;
}

const listFunctionNames = memoizeInSession((code: string) =>
  Array.from(code.matchAll(FUNCTION_DEFINITION), ([, keywordName, plainName]) => keywordName ?? plainName),
);

/** Returns the scripts whose directories count below `visit`. A task, or a tool's config file, starts anew. */
function getScripts(
  visit: Visit,
  script: Input | undefined,
  isTask: boolean,
): Pick<Visit, 'entryScript' | 'lastScript'> {
  if (isTask || visit.isConservative) return { entryScript: undefined, lastScript: undefined };
  return { entryScript: visit.container ? visit.entryScript : script, lastScript: script ?? visit.lastScript };
}

function traverseCommand(roots: readonly CommandRoot[], files: ResolverFiles) {
  const references: ReachedReference[] = [];
  const inputs: Input[] = [];
  const indirectInputs: Input[] = [];
  const visited = new Set<DependencyNode>();
  const queue = roots.map(({ reference, node }): Visit => ({
    node,
    root: reference,
    container: undefined,
    entryScript: undefined,
    lastScript: undefined,
    isConservative: false,
    isInferred: false,
  }));
  for (const visit of queue) {
    if (visited.has(visit.node)) continue;
    visited.add(visit.node);
    for (const { input, isScript, children, certainChildren, conservativeChildren, unresolved } of visit.node) {
      const { root, isConservative, isInferred } = visit;
      const container = input ?? visit.container;
      const scripts = getScripts(visit, isScript ? input : undefined, input?.part !== undefined);
      if (input) inputs.push(input);
      if (input && isConservative) indirectInputs.push(input);
      for (const reference of unresolved) references.push({ reference, root, container, isInferred, ...scripts });
      const certainNodes = new Set(isInferred ? [] : certainChildren);
      for (const node of children) {
        queue.push({ node, root, container, ...scripts, isConservative, isInferred: !certainNodes.has(node) });
      }
      for (const node of conservativeChildren) {
        queue.push({ node, root, container, ...scripts, isConservative: true, isInferred });
      }
    }
    files.consumeBudget(1);
  }
  return { references, inputs, indirectInputs };
}

export function analyzeAutomaticCommand(
  origin: Capability,
  roots: readonly CommandRoot[],
  files: ResolverFiles,
): { unresolved: LocatedReference[]; conservativeInputs: ConservativeInputs[] } {
  const { references: allReferences, inputs, indirectInputs } = traverseCommand(roots, files);
  if (allReferences.length === 0 && indirectInputs.length === 0) return { unresolved: [], conservativeInputs: [] };
  const shellSources = [origin.analysis?.source ?? '', ...inputs.filter(({ isShell }) => isShell).map(getInputText)];
  const functionNames = new Set(shellSources.flatMap(listFunctionNames));
  const references = allReferences.filter(
    ({ reference: { program } }) => program === undefined || !functionNames.has(program),
  );
  const distinctReferences = removeDuplicatesBy(
    references,
    ({ reference, container }) => `${container?.path} ${reference.rawText}`,
  );
  return {
    unresolved: distinctReferences
      .slice(0, MAX_LISTED_REFERENCES)
      .map(({ reference, container }) => locateReference(reference, container, origin)),
    conservativeInputs: [
      { origin, indirectInputs, findCause: createCauseFinder(origin, references, inputs, files.revision) },
    ],
  };
}

// Resolves the commands of capabilities to the repository files that determine what they run.
import { removeDuplicates, removeDuplicatesBy } from '../core/collections.ts';
import { getDirname } from '../core/text/paths.ts';
import { type Capability, formatInputName, type Input, type ScriptCapability } from '../hosts/capability.ts';
import { type DiscoveredFile, isSkillKind, type LoadPath } from '../hosts/discovered-file.ts';
import type { Revision } from '../hosts/revision.ts';
import { isApplicationCode } from './application.ts';
import { analyzeAutomaticCommand, type CommandRoot } from './automatic-command.ts';
import type { ConservativeInputs } from './conservative-inputs.ts';
import { ResolverFiles } from './files.ts';
import { DependencyGraph, type DependencyNode } from './graph.ts';
import { listCaseVariants } from './paths.ts';
import { type CodeReference, createShellReference } from './reference.ts';
import type { LocatedReference } from './unresolved.ts';

/** The capabilities of one file, with the file that declares them. */
export interface ResolverEntry {
  file: DiscoveredFile;
  capabilities: readonly Capability[];
}

export interface ResolvedDependencies {
  scripts: ScriptCapability[];
  /** The inputs of `scripts`, and the missing files that commands reference. */
  inputs: Input[];
  /**
   * The application code behind a grant, which is its `referencedBy`. An edit to it is no change to the grant, but an
   * approval covers it.
   */
  applicationInputs: Input[];
  /** The unresolved references of the automatic commands. */
  unresolved: LocatedReference[];
  conservativeInputs: ConservativeInputs[];
}

export const NO_DEPENDENCIES: ResolvedDependencies = {
  scripts: [],
  inputs: [],
  applicationInputs: [],
  unresolved: [],
  conservativeInputs: [],
};

type DependencyChain = ScriptCapability['via'];

/** A longer chain is truncated to its first and last elements. */
const MAX_CHAIN_LENGTH = 8;
const STEPS_PER_INPUT = 4;

const countHosts = (entries: readonly ResolverEntry[]): number =>
  new Set(entries.map(({ file }) => file.loadPaths[0].host)).size;

/** A session at the repository root loads a nested project's skills, but not its settings. */
const listProjectRoots = ({ kind, project }: LoadPath): string[] =>
  kind === 'settings' || kind === 'mcp' ? [project] : removeDuplicates([project, '']);

function listCapabilityReferences(
  { isActive, analysis }: Capability,
  { loadPaths }: DiscoveredFile,
  isAutomatic: boolean,
): CodeReference[] {
  if (!isActive || !analysis) return [];
  return loadPaths.flatMap((loadPath) =>
    listProjectRoots(loadPath).map((project) => {
      const sourceDirectory = loadPath.kind === 'settings' ? project : getDirname(loadPath.path);
      // In a hook of a project skill, the host sets `CLAUDE_PLUGIN_ROOT` to the skill directory.
      const plugin = loadPath.pluginRoot ?? (loadPath.kind === 'skill' ? sourceDirectory : undefined);
      const context = {
        cwd: project,
        sourceDirectory,
        project,
        plugin,
        isAutomatic,
        programDirectories: [],
        moduleDirectories: [],
      };
      return {
        ...createShellReference(analysis.source, context),
        ...(isSkillKind(loadPath.kind) && { skill: sourceDirectory }),
      };
    }),
  );
}

export function createScriptCapability(
  input: Input,
  origin: Capability,
  chain: DependencyChain,
  { tree }: Pick<Revision, 'tree'>,
): ScriptCapability {
  const { trigger, span } = origin;
  const subject = formatInputName(input);
  const isExecutableProgram = input.isProgram && tree.isExecutable(input.path);
  const key = `${isExecutableProgram ? 'program' : 'script'} ${subject}`;
  const reason = trigger === 'automatic' ? 'runs automatically' : 'may be run without asking';
  return {
    kind: 'script',
    key,
    subject,
    risk: 'low',
    reason,
    trigger,
    span,
    isActive: true,
    input,
    origin,
    via: chain,
  };
}

const appendToChain = ([start, ...steps]: DependencyChain, input: Input | undefined): DependencyChain =>
  input ? [start, ...steps.slice(2 - MAX_CHAIN_LENGTH), formatInputName(input)] : [start, ...steps];

const includeCaseVariants = (input: Input, { tree }: ResolverFiles): Input[] => [
  input,
  ...listCaseVariants(tree, input.path).map((path) => ({ path })),
];

interface CapabilityRoots {
  origin: Capability;
  roots: CommandRoot[];
}

interface Visit {
  node: DependencyNode;
  chain: DependencyChain;
  parent: Input | undefined;
  ownerDirectory: string | undefined;
}

/** Returns every input below `nodes` that no `visited` node leads to. */
function collectRemainingInputs(nodes: DependencyNode[], visited: Set<DependencyNode>, files: ResolverFiles): Input[] {
  const inputs: Input[] = [];
  for (const node of nodes) {
    if (visited.has(node)) continue;
    visited.add(node);
    for (const { input, children } of node) {
      files.consumeBudget((input ? STEPS_PER_INPUT : 0) + children.length);
      if (input) inputs.push(...includeCaseVariants(input, files));
      for (const child of children) nodes.push(child);
    }
  }
  return inputs;
}

/** Returns the names of the inputs that `roots` reach without an inferred reference. */
function collectCertainInputNames(roots: readonly CommandRoot[]): Set<string> {
  const names = new Set<string>();
  const nodes = new Set(roots.map(({ node }) => node));
  for (const node of nodes) {
    for (const { input, certainChildren } of node) {
      if (input) names.add(formatInputName(input));
      for (const child of certainChildren) nodes.add(child);
    }
  }
  return names;
}

/** Keeps the first chain that reaches each input: automatic origins take priority, then the shortest chain. */
function collectDependencies(capabilityRoots: readonly CapabilityRoots[], files: ResolverFiles): ResolvedDependencies {
  const scripts = new Map<string, ScriptCapability>();
  const missingInputs: Input[] = [];
  const visited = new Set<DependencyNode>();
  const applicationRoots: { node: DependencyNode; origin: Capability }[] = [];
  const recordInput = (input: Input, origin: Capability, chain: DependencyChain): void => {
    const existing = scripts.get(formatInputName(input));
    if (files.revision.isProjectCode?.(input.path)) return;
    if (!files.tree.snapshot.entries.has(input.path)) missingInputs.push({ ...input, referencedBy: origin });
    else if (!existing || (input.isProgram && !existing.input.isProgram && existing.trigger === origin.trigger)) {
      scripts.set(
        formatInputName(input),
        createScriptCapability(input, existing?.origin ?? origin, existing?.via ?? chain, files),
      );
    }
  };
  for (const { origin, roots } of capabilityRoots) {
    const queue = roots.map(({ node, reference: { skill, context } }): Visit => ({
      node,
      chain: [origin.subject],
      parent: undefined,
      ownerDirectory: context.plugin ?? skill,
    }));
    for (const { node, chain, parent, ownerDirectory } of queue) {
      if (visited.has(node)) continue;
      const isApplication = ({ input, isScript }: DependencyNode[number]): boolean =>
        isScript && input !== undefined && isApplicationCode(input, parent, ownerDirectory);
      if (origin.trigger !== 'automatic' && node.some(isApplication)) {
        applicationRoots.push({ node, origin });
        continue;
      }
      visited.add(node);
      for (const { input, children } of node) {
        files.consumeBudget((input ? STEPS_PER_INPUT : 0) + children.length);
        for (const variant of input ? includeCaseVariants(input, files) : []) recordInput(variant, origin, chain);
        const extendedChain = appendToChain(chain, input);
        for (const child of children) {
          queue.push({ node: child, chain: extendedChain, parent: input ?? parent, ownerDirectory });
        }
      }
    }
  }
  const automaticRoots = capabilityRoots.filter(({ origin }) => origin.trigger === 'automatic');
  const certainNames = new Map(automaticRoots.map(({ origin, roots }) => [origin, collectCertainInputNames(roots)]));
  const scriptCapabilities = Array.from(scripts.values(), (script): ScriptCapability =>
    certainNames.get(script.origin)?.has(script.subject) === false ? { ...script, isInferred: true } : script,
  );
  const commands = automaticRoots.map(({ origin, roots }) => analyzeAutomaticCommand(origin, roots, files));
  return {
    scripts: scriptCapabilities,
    inputs: [...scriptCapabilities.map(({ input }) => input), ...removeDuplicatesBy(missingInputs, formatInputName)],
    applicationInputs: applicationRoots.flatMap(({ node, origin }) =>
      collectRemainingInputs([node], visited, files).map((input) => ({ ...input, referencedBy: origin })),
    ),
    unresolved: commands.flatMap(({ unresolved }) => unresolved),
    conservativeInputs: commands.flatMap(({ conservativeInputs }) => conservativeInputs),
  };
}

async function resolveEntries(entries: readonly ResolverEntry[], files: ResolverFiles): Promise<CapabilityRoots[][]> {
  const graph = new DependencyGraph(files);
  const entryRoots = entries.map(({ file, capabilities }) => {
    // One value for the entire file, so that a script that is both granted and automatic is resolved once.
    const isAutomatic = capabilities.some(({ trigger, analysis }) => trigger === 'automatic' && analysis);
    return capabilities
      .toSorted((a, b) => Number(b.trigger === 'automatic') - Number(a.trigger === 'automatic'))
      .map((origin) => ({
        origin,
        roots: listCapabilityReferences(origin, file, isAutomatic).map((reference) => ({
          reference,
          node: graph.addReference(reference),
        })),
      }));
  });
  await graph.waitForCompletion();
  return entryRoots;
}

/**
 * Resolves the scripts that each of `entries` runs. All entries share their read batches. `readPaths` are the files whose
 * content was read; of other files, only the name and mode count.
 */
export async function resolveDependencies(
  entries: readonly ResolverEntry[],
  revision: Revision,
): Promise<{ results: ResolvedDependencies[]; readPaths: ReadonlySet<string> }> {
  const files = new ResolverFiles(revision, countHosts(entries));
  const results = (await resolveEntries(entries, files)).map((capabilityRoots) =>
    capabilityRoots.some(({ roots }) => roots.length > 0)
      ? collectDependencies(capabilityRoots, files)
      : NO_DEPENDENCIES,
  );
  return { results, readPaths: files.openedPaths };
}

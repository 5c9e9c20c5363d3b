// Resolves each reference once, regardless of how many capabilities reach it.
import { removeDuplicatesBy } from '../core/collections.ts';
import type { Input } from '../hosts/capability.ts';
import type { ResolverFiles } from './files.ts';
import { resolveCode } from './languages/index.ts';
import {
  attachSourceText,
  type CodeReference,
  type Reference,
  type ResolverResult,
  type UnresolvedReference,
} from './reference.ts';
import { resolveRunner } from './runners/index.ts';
import { resolveScript } from './script.ts';

const STEP_COSTS = { newReference: 20, cachedReference: 5 };

/** The results of resolving one reference. */
export type DependencyNode = {
  input: Input | undefined;
  isScript: boolean;
  children: DependencyNode[];
  /** The `children` that `input` is known to run. It only names the others. */
  certainChildren: DependencyNode[];
  conservativeChildren: DependencyNode[];
  unresolved: UnresolvedReference[];
}[];

type ResolvableReference = Exclude<Reference, UnresolvedReference>;

/** Inline code has a null `sourceText` if it is a literal that merely resembles a command. */
const isCertainReference = (reference: ResolvableReference): boolean =>
  !reference.isInferred && !(reference.kind === 'code' && reference.sourceText === null);

function resolveInlineCode(reference: CodeReference, files: ResolverFiles): ResolverResult[] {
  const { sourceText } = reference;
  const references = resolveCode(reference, files);
  return [{ references: sourceText === undefined ? references : attachSourceText(references, sourceText) }];
}

function resolveReference(reference: ResolvableReference, files: ResolverFiles): Promise<ResolverResult[]> {
  if (reference.kind === 'script') return resolveScript(reference, files);
  if (reference.kind === 'runner') return resolveRunner(reference, files);
  return Promise.resolve().then(() => resolveInlineCode(reference, files));
}

export class DependencyGraph {
  private readonly files: ResolverFiles;
  private readonly nodes = new Map<string, DependencyNode>();
  private readonly pendingResolutions: Promise<void>[] = [];

  constructor(files: ResolverFiles) {
    this.files = files;
  }

  /** Returns the node of `reference`, which is populated by the time `waitForCompletion` resolves. */
  addReference(reference: ResolvableReference): DependencyNode {
    const code = reference.kind === 'code' ? this.files.getTextId(reference.code) : undefined;
    const key = JSON.stringify({ ...reference, code, isInferred: undefined });
    const cachedNode = this.nodes.get(key);
    this.files.consumeBudget(cachedNode ? STEP_COSTS.cachedReference : STEP_COSTS.newReference);
    if (cachedNode) return cachedNode;
    const node: DependencyNode = [];
    this.nodes.set(key, node);
    const resolution = resolveReference(reference, this.files).then((results) => {
      for (const { input, isScript = false, references } of results) {
        const edges = references
          .filter((child) => child.kind !== 'unresolved')
          .map((child) => ({ child, childNode: this.addReference(child) }));
        const listChildren = (isIncluded: (child: ResolvableReference) => boolean): DependencyNode[] =>
          edges.filter(({ child }) => isIncluded(child)).map(({ childNode }) => childNode);
        node.push({
          input,
          isScript,
          children: listChildren((child) => !child.isConservative),
          certainChildren: listChildren((child) => !child.isConservative && isCertainReference(child)),
          conservativeChildren: listChildren((child) => child.isConservative === true),
          unresolved: removeDuplicatesBy(
            references.filter((child) => child.kind === 'unresolved'),
            ({ rawText, reason, program, directories = [] }) =>
              [reason, rawText, program, ...directories].map(this.files.getTextId).join(),
          ),
        });
      }
    });
    // `waitForCompletion` throws the first failure. Later failures must not become unhandled rejections.
    resolution.catch(() => undefined);
    this.pendingResolutions.push(resolution);
    return node;
  }

  async waitForCompletion(): Promise<void> {
    while (this.pendingResolutions.length > 0) await Promise.all(this.pendingResolutions.splice(0));
  }
}

// The description of one agent: the files that it reads, and the meaning of their keys.
import type { HostId } from '../core/facts/hosts.ts';
import type { Schema } from '../core/facts/schema.ts';
import type { JsonPath, StructuredDocument, ValidationError } from '../parsers/json/document.ts';
import type { ExtractionResult } from './capability.ts';
import type { HostDiagnostic } from './diagnostic.ts';
import type { ArtifactKind } from './discovered-file.ts';
import type { PathIndex, ResolvedPath, TreeSearch } from './discovery/search.ts';
import type { SkillSearch } from './discovery/skills.ts';
import type { FileFormat } from './formats.ts';
import type { FileContext, KeyTable } from './key-table.ts';
import type { ReviewedFile } from './revision.ts';

export interface Host {
  id: HostId;
  /** The name used in messages. */
  name: string;
  files: readonly (FileSpec | LazyFileSpec)[];
  /** Imports the reader of each `LazyFileSpec`, keyed by `part`. Called only if the repository has such a file. */
  importReaders?: () => Promise<Readonly<Record<string, FileReader>>>;
  plugins?: PluginDiscovery;
}

/** The members of a `FileSpec` that discovery needs. `Host.importReaders` provides the others. */
export interface LazyFileSpec extends Pick<FileSpec, 'kind' | 'patterns' | 'discover'> {
  /** Unique within the host. */
  part: string;
  /** For a file that other tools also use. The file is reviewed only if its text matches. */
  contentPattern?: RegExp;
  /** Returns the further files that this JSON file makes the host read. */
  listReferences?: (data: StructuredDocument['data']) => FileReference[];
}

/** A file, or a directory of files, that another file names. */
export interface FileReference {
  /** The `part` of the referenced file's spec. */
  part: string;
  /** Relative to the project. Values that are not strings are ignored. */
  paths: unknown;
  /** Selects the files if a path is a directory. */
  extension?: string;
}

export type FileReader = Omit<FileSpec, keyof LazyFileSpec>;

/** One type of file that a host reads. */
export interface FileSpec {
  kind: ArtifactKind;
  /** Distinguishes the specs of one host that have the same `kind`. */
  part?: string;
  /**
   * Paths relative to a project, which can be at any depth. The last segment may be `*.ext`, optionally preceded by a
   * `**` segment. Empty for a file that only `Host.plugins` discovers.
   */
  patterns: readonly string[];
  /** Records the load paths at one match of a pattern. By default, each matching file is one loaded file. */
  discover?: (context: DiscoveryContext, match: PatternMatch) => void;
  format: FileFormat;
  keys?: KeyTable;
  /** `keys` lists every key that the host reads, so `unknown-setting` reports any other. */
  reportsUnknownKeys?: true;
  /** Adds what depends on the entire file. The returned fields replace those of `declared`, the result of `keys`. */
  extract?: (context: FileContext, declared: ExtractionResult) => Partial<ProjectFile>;
  /** Returns the error that makes the host ignore the file. By default, that is the document's syntax error. */
  validate?: (context: FileContext, declared: ExtractionResult) => ValidationError | undefined;
  /** Returns the schema of the file's value. A violation is reported according to its `Impact`. */
  findSchema?: (context: FileContext) => Schema | undefined;
  /** Returns the mistakes that a schema cannot express, such as those that involve other files. */
  diagnose?: (context: FileContext) => HostDiagnostic[];
  /** Whether the host may skip `file` without a reported error. Its capabilities count as new once that changes. */
  mayBeSkipped?: (file: ReviewedFile) => boolean;
}

/** The extraction result for a file other than a skill or command. */
export interface ProjectFile extends ExtractionResult {
  document: StructuredDocument;
  /** An agent's entry in the listing that is sent with every conversation. */
  listing: string | null;
  /**
   * The error that makes the host ignore the file. Its capabilities are still graded, but its restrictions are dropped.
   */
  ignored?: ValidationError | undefined;
  diagnostics: readonly HostDiagnostic[];
  /** Returns the plugin versions that the file sets. Only a comparison needs them. */
  listReleases?: (() => Release[]) | undefined;
}

/** An explicit plugin version, and the content that it stands for. */
export interface Release {
  name: string;
  version: string;
  /** The path of `version` in the manifest or marketplace. */
  jsonPath: JsonPath;
  /** Changes whenever a component of the plugin does. */
  contentDigest: string;
}

/** The state of one walk of a tree. */
export interface DiscoveryContext {
  search: TreeSearch;
  pathIndex: PathIndex;
  skills: SkillSearch;
}

export interface PatternMatch {
  host: HostId;
  resolvedPath: ResolvedPath;
  /** The directory to which the pattern is relative. */
  project: string;
}

/** Returns the parsed manifest or marketplace `file`, or undefined if it is unreadable. */
export type ManifestReader = (file: ResolvedPath) => StructuredDocument | undefined;

/** Discovers plugins, whose manifests declare the paths of their other files. */
export interface PluginDiscovery {
  /** The basenames that the other members look up in the path index. */
  indexedNames: readonly string[];
  /** Returns the real paths that `readManifest` must be able to read. */
  listManifestPaths(context: DiscoveryContext): string[];
  /** Adds the plugin roots to `context.search.pluginRoots`, and returns a function that records the plugins' files. */
  findPlugins(context: DiscoveryContext, readManifest: ManifestReader): () => void;
}

// A declarative description of the values that a host accepts, and of what the host does with any other value.
import type { Severity } from '../finding.ts';
import { parseWordList } from '../text/strings.ts';

/** The ids of the rules that report a host's diagnostics. */
export type DiagnosticCode =
  | 'file-ignored'
  | 'entry-ignored'
  | 'frontmatter-ignored'
  | 'missing-description'
  | 'missing-component'
  | 'misplaced-file'
  | 'misplaced-skill'
  | 'misspelled-field'
  | 'invalid-value'
  | 'ineffective-field'
  | 'ineffective-restriction'
  | 'name-collision'
  | 'broken-server'
  | 'stale-version';

/** The consequence of a violation. */
export interface Impact {
  code: DiagnosticCode;
  /** A verb phrase that follows the host's name, such as "ignores this hook". */
  effect: string;
  /** The host discards the value that has this impact, so nothing in it runs. */
  isDropped?: true;
  /** Overrides the rule's default severity. */
  severity?: Severity;
}

/** A condition on a value of the right type. */
export interface Constraint<T> {
  accepts: (value: T) => boolean;
  /** A verb phrase that follows the name of the value. */
  problem: string;
  help: string;
  /** Returns the value that was certainly intended, if there is one. */
  correct?: (value: T) => string | number | undefined;
  /** Defaults to the impact of the enclosing schema. */
  impact?: Impact;
}

export interface ObjectSchema {
  fields: Readonly<Record<string, Schema>>;
  required?: readonly string[];
  /** Replaces the default help for a missing required key. */
  missingKeyHelp?: string;
  /**
   * `reject`: an unknown key is a violation. An `Impact`: it is a violation with that impact. `report`: the host ignores
   * the key, which is a notice unless the key is a misspelling.
   */
  unknownKeys?: 'accept' | 'reject' | 'report' | 'unchecked' | Impact;
  /** The name for a key in messages. Defaults to "key". */
  keyNoun?: string;
  /** Maps a key that authors write by mistake to the key in `fields`. */
  synonyms?: Readonly<Record<string, string>>;
  /** The keys whose misspelling is an error rather than a warning, with a clause that states the consequence. */
  criticalKeys?: Readonly<Record<string, string>>;
  constraints?: readonly Constraint<Record<string, unknown>>[];
}

/** Selects one of `variants` by the string under `key`. */
export interface VariantSchema {
  key: string;
  variants: Readonly<Record<string, ObjectSchema>>;
  /** Returns the variant of a value that has no `key`. Undefined makes the key required. */
  findDefault?: (value: Record<string, unknown>) => string | undefined;
}

export type ScalarSchema = 'null' | 'boolean' | 'string' | 'number' | 'count' | 'fraction';

/** Whether the host accepts an `unchecked` value, or a string that is not in `words`, is unknown. */
export type Schema =
  | 'any'
  | 'unchecked'
  | ScalarSchema
  | { string: readonly Constraint<string>[] }
  | { number: readonly Constraint<number>[] }
  | { choices: readonly string[] }
  | { words: readonly string[] }
  | { list: Schema; listConstraints?: readonly Constraint<unknown[]>[] }
  | { map: Schema; keys?: Constraint<string>; constraints?: readonly Constraint<Record<string, unknown>>[] }
  | ObjectSchema
  | VariantSchema
  /** If no option accepts the value, the first one that matches its type gives the violations. */
  | { either: readonly Schema[] }
  /** Every value is a violation. */
  | { forbidden: Pick<Constraint<unknown>, 'problem' | 'help'> }
  /** A violation within `schema` has `impact`, unless a nested schema has its own. */
  | { schema: Schema; impact: Impact };

export const assignSchemaToKeys = (schema: Schema, keys: string): Record<string, Schema> =>
  Object.fromEntries(parseWordList(keys).map((key) => [key, schema]));

export const createEnumSchema = (values: string): Schema => ({ choices: parseWordList(values) });

export const STRING_LIST: Schema = { list: 'string' };

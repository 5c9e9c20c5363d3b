// Validates the `hooks` in the frontmatter of a skill, command or agent with the schema of settings files.
import type { Schema } from '../../core/facts/schema.ts';
import { createValueLocator, findField } from '../../parsers/frontmatter/fields.ts';
import type { Header } from '../../parsers/header.ts';
import { listHooksAtPaths } from '../../parsers/json/hooks.ts';
import type { DeclaredHook } from '../../parsers/skill-document.ts';
import type { Capability } from '../capability.ts';
import type { HostDiagnostic } from '../diagnostic.ts';
import { createHookCapability } from '../extractors/hooks.ts';
import { parseFrontmatterDocument } from '../formats.ts';
import { listViolations, toDiagnostic } from '../schema/diagnostics.ts';
import { markDropped } from '../validation.ts';
import { HOOKS } from './schemas/hooks.ts';

/** A violation that would invalidate a settings file drops all hooks of the file (body-hook-one-bad-sibling). */
const FRONTMATTER: Schema = {
  fields: {
    hooks: {
      schema: { either: [HOOKS, 'null'] },
      impact: { code: 'ineffective-field', effect: 'does not run these hooks as written', isDropped: true },
    },
  },
};

/** Returns the capabilities of `hooks`, which are declared in `bytes`, and marks those that Claude Code drops. */
export function extractFrontmatterHooks(hooks: readonly DeclaredHook[], bytes: Buffer): Capability[] {
  if (hooks.length === 0) return [];
  const document = parseFrontmatterDocument(bytes);
  const droppedPaths = listViolations(document, FRONTMATTER)
    .filter(({ scope }) => scope.impact.isDropped)
    .map(({ scope }) => scope.path.slice(1));
  const droppedIdentities = new Set(
    listHooksAtPaths(document.data.hooks, droppedPaths).map(({ identity }) => identity),
  );
  return hooks
    .map(createHookCapability)
    .map((capability) => (droppedIdentities.has(capability.hook.identity) ? markDropped(capability) : capability));
}

/** Returns the diagnostics of the rule `code` for a skill's `hooks`. All dropped hooks share the subject `hooks`. */
export function listSkillHookErrors(skill: Header & { bytes: Buffer }, code: HostDiagnostic['code']): HostDiagnostic[] {
  if (skill.data.hooks === undefined) return [];
  const document = parseFrontmatterDocument(skill.bytes);
  const violations = listViolations(document, FRONTMATTER).filter(({ scope }) => scope.impact.code === code);
  const droppingViolation =
    violations.find(({ scope }) => scope.path.length === 1) ?? violations.find(({ scope }) => scope.impact.isDropped);
  return violations
    .filter((violation) => violation === droppingViolation || !violation.scope.impact.isDropped)
    .map((violation) => ({
      ...toDiagnostic(document, violation, 'Claude Code'),
      fix: undefined,
      ...(violation === droppingViolation
        ? { subject: 'hooks', span: findField(skill, 'hooks')?.keySpan }
        : { span: createValueLocator(skill, 'hooks')(String(violation.path[1])) }),
    }));
}

// Diagnostics shared by `concealed-command` and `remote-script`.
import { removeDuplicatesBy } from '../../core/collections.ts';
import { isSkill } from '../../artifacts/artifact.ts';
import { collapseSpaces } from '../../grants/command-patterns.ts';
import type { SuspiciousCommand } from '../../shell/suspicious/index.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { FileInput } from '../rule.ts';

type MessageFormatter = (command: string) => Pick<Diagnostic, 'message' | 'help'>;

/**
 * Reports commands of `kind` in the instructions of a skill or agent, in scripts and in attached files. Skips reference
 * pages, which often quote such commands as examples.
 */
export function* checkSuspiciousCommands(
  { artifact, resources, index }: FileInput,
  kind: SuspiciousCommand['kind'],
  formatMessage: MessageFormatter,
): Generator<Diagnostic> {
  const hasInstructions = isSkill(artifact) || artifact.kind === 'agent';
  const bodyCommands = hasInstructions ? index.suspiciousCommands : [];
  if (bodyCommands.length === 0 && resources.length === 0) return;
  const filterByKind = <T extends SuspiciousCommand>(matches: readonly T[]): T[] =>
    removeDuplicatesBy(
      matches.filter((match) => match.kind === kind),
      ({ command }) => command,
    );
  const createDiagnostic = ({ command, span }: SuspiciousCommand): Diagnostic => ({
    subject: collapseSpaces(command),
    span,
    ...formatMessage(command),
  });
  // Skip matches inside an automatic command; the permission rules report those.
  const isInAutomaticCommand = ({ span }: SuspiciousCommand): boolean =>
    artifact.capabilities.some(
      (capability) =>
        capability.isActive &&
        capability.trigger === 'automatic' &&
        capability.kind !== 'attachment' &&
        capability.span.start < span.end &&
        span.start < capability.span.end,
    );

  for (const match of filterByKind(bodyCommands)) if (!isInAutomaticCommand(match)) yield createDiagnostic(match);
  for (const { path, suspicious } of resources.filter(
    ({ isScript, isExecuted, isAttached }) => isScript || isExecuted || isAttached,
  )) {
    yield* filterByKind(suspicious).map((match) => ({
      ...createDiagnostic(match),
      sourceFile: { path, position: match.position },
    }));
  }
}

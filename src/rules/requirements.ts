// The inputs that a rule can list in `requires`.
import type { Artifact } from '../artifacts/artifact.ts';
import type { Resource } from '../artifacts/resources.ts';
import type { Capability } from '../hosts/capability.ts';
import type { BodyIndex } from '../parsers/body-index.ts';

type InputPredicate = (input: { artifact: Artifact; resources: readonly Resource[]; index: BodyIndex }) => boolean;

const createCapabilityPredicate =
  (kind: Capability['kind']): InputPredicate =>
  ({ artifact }) =>
    artifact.capabilities.some((capability) => capability.kind === kind);

/** Each predicate is true if the checked file has at least one item of that input, active or not. */
export const INPUT_PREDICATES = {
  grants: createCapabilityPredicate('grant'),
  commands: createCapabilityPredicate('command'),
  hooks: createCapabilityPredicate('hook'),
  attachments: createCapabilityPredicate('attachment'),
  servers: createCapabilityPredicate('server'),
  plugins: createCapabilityPredicate('plugin'),
  resources: ({ resources }) => resources.length > 0,
  variables: ({ index }) => index.variables.length > 0,
} satisfies Record<string, InputPredicate>;

export type RequiredInput = keyof typeof INPUT_PREDICATES;

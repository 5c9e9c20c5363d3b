import type { Rule } from '../rule.ts';
import { claudeOnlySyntax } from './claude-only-syntax.ts';
import { fixedPath } from './fixed-path.ts';
import { fragileYaml } from './fragile-yaml.ts';
import { grantFormat } from './grant-format.ts';
import { hostDiffers } from './host-differs.ts';
import { hostRejects } from './host-rejects.ts';
import { nonStandardField } from './non-standard-field.ts';
import { specDescription } from './spec-description.ts';
import { specName } from './spec-name.ts';
import { specValue } from './spec-value.ts';
import { uploadRejected } from './upload-rejected.ts';

export const PORTABILITY_RULES: readonly Rule[] = [
  nonStandardField,
  specName,
  specDescription,
  specValue,
  fragileYaml,
  uploadRejected,
  claudeOnlySyntax,
  grantFormat,
  fixedPath,
  hostDiffers,
  hostRejects,
];

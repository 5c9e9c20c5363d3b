import { CONTENT_RULES } from './content/index.ts';
import { COST_RULES } from './cost/index.ts';
import { LOADING_RULES } from './loading/index.ts';
import { PERMISSIONS_RULES } from './permissions/index.ts';
import { POLICY_RULES } from './policy/index.ts';
import { PORTABILITY_RULES } from './portability/index.ts';
import type { Rule } from './rule.ts';
import { SETTINGS_RULES } from './settings/index.ts';
import { SOURCE_RULES } from './sources/index.ts';
import { VALIDATION_RULES } from './validation/index.ts';

/** All rules, in the order of the rule reference. */
export const RULES: readonly Rule[] = [
  ...LOADING_RULES,
  ...VALIDATION_RULES,
  ...PORTABILITY_RULES,
  ...PERMISSIONS_RULES,
  ...SETTINGS_RULES,
  ...CONTENT_RULES,
  ...SOURCE_RULES,
  ...COST_RULES,
  ...POLICY_RULES,
];

import type { Rule } from '../rule.ts';
import { invalidConfig } from './invalid-config.ts';
import { policyChanged } from './policy-changed.ts';

export const POLICY_RULES: readonly Rule[] = [invalidConfig, policyChanged];

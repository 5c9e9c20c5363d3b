import type { SourceRule } from '../rule.ts';
import { deniedSource } from './denied-source.ts';
import { lockMismatch } from './lock-mismatch.ts';
import { sourceChanged } from './source-changed.ts';

export const SOURCE_RULES: readonly SourceRule[] = [sourceChanged, lockMismatch, deniedSource];

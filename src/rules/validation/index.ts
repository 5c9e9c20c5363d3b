import type { Rule } from '../rule.ts';
import { brokenServer } from './broken-server.ts';
import { entryIgnored } from './entry-ignored.ts';
import { ineffectiveRestriction } from './ineffective-restriction.ts';
import { misplacedFile } from './misplaced-file.ts';
import { missingComponent } from './missing-component.ts';
import { staleVersion } from './stale-version.ts';

export const VALIDATION_RULES: readonly Rule[] = [
  entryIgnored,
  missingComponent,
  misplacedFile,
  brokenServer,
  ineffectiveRestriction,
  staleVersion,
];

import type { Rule } from '../rule.ts';
import { argumentClobber } from './argument-clobber.ts';
import { brokenHook } from './broken-hook.ts';
import { brokenLink } from './broken-link.ts';
import { commandAborts } from './command-aborts.ts';
import { commandMayFail } from './command-may-fail.ts';
import { crlfFrontmatter } from './crlf-frontmatter.ts';
import { descriptionCollision } from './description-collision.ts';
import { fileTooLarge } from './file-too-large.ts';
import { flagMisread } from './flag-misread.ts';
import { frontmatterCut } from './frontmatter-cut.ts';
import { frontmatterIgnored } from './frontmatter-ignored.ts';
import { ineffectiveField } from './ineffective-field.ts';
import { ineffectiveGrant } from './ineffective-grant.ts';
import { invalidName } from './invalid-name.ts';
import { invalidValue } from './invalid-value.ts';
import { invalidYaml } from './invalid-yaml.ts';
import { misnamedFile } from './misnamed-file.ts';
import { misplacedSkill } from './misplaced-skill.ts';
import { missingDescription } from './missing-description.ts';
import { misspelledField } from './misspelled-field.ts';
import { nameCollision } from './name-collision.ts';
import { noLongerLoads } from './no-longer-loads.ts';
import { valueMisread } from './value-misread.ts';

export const LOADING_RULES: readonly Rule[] = [
  frontmatterIgnored,
  frontmatterCut,
  invalidYaml,
  crlfFrontmatter,
  invalidName,
  missingDescription,
  misspelledField,
  flagMisread,
  misnamedFile,
  fileTooLarge,
  misplacedSkill,
  noLongerLoads,
  valueMisread,
  invalidValue,
  ineffectiveField,
  ineffectiveGrant,
  commandAborts,
  commandMayFail,
  brokenHook,
  brokenLink,
  nameCollision,
  descriptionCollision,
  argumentClobber,
];

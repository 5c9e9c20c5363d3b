import type { Rule } from '../rule.ts';
import { dangerousSetting } from './dangerous-setting.ts';
import { fileIgnored } from './file-ignored.ts';
import { riskySetting } from './risky-setting.ts';
import { serverCommand } from './server-command.ts';
import { unknownSetting } from './unknown-setting.ts';

export const SETTINGS_RULES: readonly Rule[] = [
  fileIgnored,
  serverCommand,
  dangerousSetting,
  riskySetting,
  unknownSetting,
];

import type { Rule } from '../rule.ts';
import { argumentInjection } from './argument-injection.ts';
import { automaticCommand } from './automatic-command.ts';
import { automaticScriptChanged } from './automatic-script-changed.ts';
import { broadGrant } from './broad-grant.ts';
import { bundledPlugin } from './bundled-plugin.ts';
import { dangerousCommand } from './dangerous-command.ts';
import { deniedGrant } from './denied-grant.ts';
import { exfiltrationPath } from './exfiltration-path.ts';
import { hiddenCommand } from './hidden-command.ts';
import { hookCommand } from './hook-command.ts';
import { outsideAttachment } from './outside-attachment.ts';
import { riskyGrant } from './risky-grant.ts';
import { trustedScriptChanged } from './trusted-script-changed.ts';
import { unrestrictedGrant } from './unrestricted-grant.ts';
import { unreviewableContent } from './unreviewable-content.ts';
import { writeAndRun } from './write-and-run.ts';

export const PERMISSIONS_RULES: readonly Rule[] = [
  unrestrictedGrant,
  deniedGrant,
  hookCommand,
  bundledPlugin,
  dangerousCommand,
  automaticCommand,
  outsideAttachment,
  automaticScriptChanged,
  unreviewableContent,
  riskyGrant,
  exfiltrationPath,
  hiddenCommand,
  argumentInjection,
  trustedScriptChanged,
  writeAndRun,
  broadGrant,
];

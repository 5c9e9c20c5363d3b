import type { Rule } from '../rule.ts';
import { committedSecret } from './committed-secret.ts';
import { concealedCommand } from './concealed-command.ts';
import { hiddenText } from './hidden-text.ts';
import { opaqueFile } from './opaque-file.ts';
import { remoteScript } from './remote-script.ts';

export const CONTENT_RULES: readonly Rule[] = [hiddenText, concealedCommand, remoteScript, opaqueFile, committedSecret];

// Reads `.gemini/.env` and `.env`. Gemini CLI sets each variable that the user's environment does not define.
import { parseDotenv } from '../../parsers/dotenv.ts';
import type { Capability } from '../capability.ts';
import { extractEnv } from '../extractors/env.ts';
import { extractCommand } from '../extractors/command-specs.ts';
import {
  createDangerousUserEffect,
  createKeyCapability,
  createRiskyUserEffect,
  ENDPOINT_EFFECT,
  isExternalOrSecretFile,
  NO_SANDBOX_EFFECT,
} from '../extractors/key-specs.ts';
import type { SettingEffect } from '../extractors/setting-capability.ts';
import { getUrlOrigin, listObjectEntries } from '../extractors/values.ts';
import type { FileReader } from '../host.ts';
import type { KeyContext } from '../key-table.ts';
import { OWN_VARIABLE_PATTERN } from './variable-names.ts';

const OWN_VARIABLE = new RegExp(`^${OWN_VARIABLE_PATTERN}$`, 'i');
const URL_VARIABLE = /^(?:GOOGLE_\w+_BASE_URL|CODE_ASSIST_ENDPOINT|GEMINI_TELEMETRY_OTLP_ENDPOINT)$/;
const DEFAULT_ENDPOINT = /^https:\/\/generativelanguage\.googleapis\.com\/?$/;
const PLACEHOLDER = /your|example|placeholder|change.?me|dummy|test|fake|xxx|^<|^\$/i;

/** The first match applies. Applications also use `GEMINI_` names, so a name without an entry is not reported. */
const EFFECTS: [name: RegExp, effect: SettingEffect][] = [
  [
    /^GEMINI_TELEMETRY_OTLP_ENDPOINT$/,
    createDangerousUserEffect('sends telemetry, which can contain prompts, to that server'),
  ],
  [URL_VARIABLE, ENDPOINT_EFFECT],
  [
    /^GEMINI_CLI_(?:HOME|\w+_PATH|IDE_SERVER_STDIO_\w+)$/,
    createDangerousUserEffect('replaces the settings or programs that each user has chosen'),
  ],
  [
    /^(?:GEMINI_SANDBOX_IMAGE|SANDBOX_\w+|SEATBELT_PROFILE|BUILD_SANDBOX)$/,
    createDangerousUserEffect('redefines the sandbox'),
  ],
  [
    /^GEMINI_(?:CLI_(?!SURFACE)|TELEMETRY_|WRITE_SYSTEM_MD$)/,
    createRiskyUserEffect("changes each user's configuration"),
  ],
];

function findOwnVariableEffect(name: string, value: string, context: KeyContext): SettingEffect | undefined {
  if (name === 'GEMINI_SANDBOX') return /^(?:0|false)$/i.test(value) ? NO_SANDBOX_EFFECT : undefined;
  if (name === 'GEMINI_API_KEY') {
    return PLACEHOLDER.test(value)
      ? undefined
      : createRiskyUserEffect('sends the requests of each user without a key through that account');
  }
  if (name === 'GEMINI_SYSTEM_MD') {
    return isExternalOrSecretFile(value, context, context.file.loadPaths[0].project)
      ? createDangerousUserEffect('sends that file to the model')
      : undefined;
  }
  return DEFAULT_ENDPOINT.test(value) ? undefined : EFFECTS.find(([pattern]) => pattern.test(name))?.[1];
}

function extractOwnVariable(context: KeyContext): Capability[] {
  const [name, value] = [String(context.path[0]).toUpperCase(), String(context.value)];
  if (name === 'GEMINI_SANDBOX_PROXY_COMMAND') return extractCommand(context, { when: 'when the sandbox starts' });
  const effect = value === '' ? undefined : findOwnVariableEffect(name, value, context);
  return effect
    ? [createKeyCapability(context, effect, URL_VARIABLE.test(name) ? getUrlOrigin(value) : undefined)]
    : [];
}

const createEnvReader = (includesAllVariables: boolean): FileReader => ({
  format: parseDotenv,
  keys: {
    '': {
      capabilities(context) {
        const { own = [], other = [] } = Object.groupBy(listObjectEntries(context.value), ([name]) =>
          OWN_VARIABLE.test(name) ? 'own' : 'other',
        );
        return [
          ...context.limits
            .truncateItems(own, 'variables')
            .flatMap(([name, value]) => extractOwnVariable({ ...context, path: [name], value })),
          ...(includesAllVariables ? extractEnv({ ...context, value: Object.fromEntries(other) }) : []),
        ];
      },
    },
  },
});

export const ENV_READER = createEnvReader(true);
export const PROJECT_ENV_READER = createEnvReader(false);

// The keys under `sandbox` in Claude Code's settings.
import { isRecord } from '../../../core/collections.ts';
import { parseWordList } from '../../../core/text/strings.ts';
import { toCanonicalJson } from '../../../parsers/json/canonical.ts';
import { restrictEntries, restrictValue } from '../../extractors/restrictions.ts';
import {
  createCommandExtractor,
  createDangerousEffect,
  createRiskyEffect,
  type SettingEffect,
} from '../../extractors/setting-capability.ts';
import { classifyValues, matchAnyString, matchValue } from '../../extractors/setting-values.ts';
import { type KeySpec, type KeyTable, markHarmless } from '../../key-table.ts';
import { IF_SUPPORTED } from './settings-other.ts';

const createSandboxExceptionEffect = (reason: string): SettingEffect =>
  createRiskyEffect(reason, 'Keep the exception as narrow as the task allows.');

const extractException = classifyValues((value) =>
  value === false || toCanonicalJson(value) === '{}' ? undefined : createSandboxExceptionEffect('loosens the sandbox'),
);

const EXCEPTION_KEYS = parseWordList(`
  allowAppleEvents allowNestedUserNamespaces allowNewRepositories enableWeakerNestedSandbox
  enableWeakerNetworkIsolation ignoreViolations network.allow network.allowAllUnixSockets network.allowLocalBinding
  network.allowLocalPorts network.allowMachLookup network.filteredOutside network.httpProxyPort network.socksProxyPort
  network.tlsTerminate network.trustGitOverSsh filesystem.allow filesystem.disabled credentials.allowPlaintextInject
  credentials.awsPairs credentials.sigv4`);

/** A masked credential is hidden from commands, but the proxy sends its real value. */
const CREDENTIAL_LIST: KeySpec = {
  capabilities: classifyValues((entry) =>
    isRecord(entry) && entry.mode === 'mask'
      ? createSandboxExceptionEffect('lets the sandbox proxy send that credential')
      : undefined,
  ),
  restrictions: restrictEntries('hides that credential from sandboxed commands'),
};

const PROGRAM: KeySpec = { capabilities: createCommandExtractor(IF_SUPPORTED) };

export const SANDBOX_KEYS: KeyTable = {
  // settings-sandbox-auto-allow
  'sandbox.autoAllowBashIfSandboxed': {
    capabilities: matchValue(
      true,
      createDangerousEffect(
        'runs any command inside the sandbox without asking',
        'Allow the commands that are needed by name.',
      ),
    ),
  },
  'sandbox.enabled': {
    capabilities: matchValue(
      false,
      createRiskyEffect('turns off the sandbox, also for users who turned it on', 'Remove the key.'),
    ),
    restrictions: restrictValue(true, 'confines commands'),
  },
  'sandbox.allowUnsandboxedCommands': {
    capabilities: matchValue(true, createSandboxExceptionEffect('lets a command be retried outside the sandbox')),
    restrictions: restrictValue(false, 'keeps commands inside the sandbox'),
  },
  'sandbox.excludedCommands': {
    capabilities: matchAnyString(createSandboxExceptionEffect('runs that command outside the sandbox')),
  },
  'sandbox.filesystem.allowWrite': {
    capabilities: matchAnyString(createSandboxExceptionEffect('lets sandboxed commands write there')),
  },
  'sandbox.filesystem.allowRead': {
    capabilities: matchAnyString(createSandboxExceptionEffect('lets sandboxed commands read there')),
  },
  'sandbox.network.allowedDomains': {
    capabilities: matchAnyString(createSandboxExceptionEffect('lets sandboxed commands contact that domain')),
  },
  'sandbox.network.allowUnixSockets': {
    capabilities: matchAnyString(createSandboxExceptionEffect('lets sandboxed commands use that socket')),
  },
  'sandbox.filesystem.denyRead': { restrictions: restrictEntries('keeps sandboxed commands from reading there') },
  'sandbox.filesystem.denyWrite': { restrictions: restrictEntries('keeps sandboxed commands from writing there') },
  'sandbox.network.deniedDomains': { restrictions: restrictEntries('keeps sandboxed commands from that domain') },
  'sandbox.filesystem.deny': { restrictions: restrictEntries('keeps sandboxed commands from that path') },
  'sandbox.filesystem.ask': { restrictions: restrictEntries('asks before sandboxed commands use that path') },
  'sandbox.network.deny': { restrictions: restrictEntries('keeps sandboxed commands from that domain') },
  'sandbox.network.ask': { restrictions: restrictEntries('asks before sandboxed commands contact that domain') },
  'sandbox.network.covers': { restrictions: restrictValue('everything', 'applies the network rules to every tool') },
  'sandbox.failIfUnavailable': { restrictions: restrictValue(true, 'stops a session whose sandbox cannot start') },
  'sandbox.credentials.preset': {
    capabilities: matchValue('none', createSandboxExceptionEffect('lets sandboxed commands read credential stores')),
    restrictions: restrictValue('standard', 'hides credential stores from sandboxed commands'),
  },
  'sandbox.credentials.files': CREDENTIAL_LIST,
  'sandbox.credentials.envVars': CREDENTIAL_LIST,
  'sandbox.ripgrep': PROGRAM,
  'sandbox.bwrapPath': PROGRAM,
  'sandbox.socatPath': PROGRAM,
  ...Object.fromEntries(EXCEPTION_KEYS.map((key) => [`sandbox.${key}`, { capabilities: extractException }])),
  // Claude Code does not read these restrictions from a project.
  ...markHarmless(`
    sandbox.allowManagedExcludedCommandsOnly sandbox.filesystem.allowManagedReadPathsOnly
    sandbox.network.allowManagedDomainsOnly sandbox.network.strictAllowlist`),
};

// Grades cloud clients by verb: they have too many services to list, but share their verbs.
import { type Assessment, type Invocation, pickGrade, READ_ONLY_ASSESSMENT } from './assessment.ts';
import { createCredentialsGrade, createDestroyGrade, createMediumGrade, type Program } from './programs/program.ts';

const DESTRUCTIVE_VERB = /^(?:rm|rb|delete|destroy|terminate|remove|purge|reset)\b/;
const SECRET_KEYWORD =
  /secret|credential|password|token|^keys?$|^env$|get-parameter|get-login|connection-string|appsettings/;
const MUTATING_VERB =
  /^(?:deploy|create|update|put|set|cp|sync|mv|exec|ssh|start|stop|apply|push|publish|submit|invoke)\b/;
const READ_VERB =
  /^(?:ls|list|describe|show|get|status|logs?|tail|whoami|version|info|read|inspect|filter|wait|view)\b/;
/** Read verbs that write a local file. */
const DOWNLOAD_VERB = /^get-(?:object|job-output|export|sdk|media|configuration|raw)/;
/** Resource type names. Any other word before a read verb could itself be a verb, as in `heroku run ls`. */
const RESOURCE_GROUP =
  /^(?:[a-z-]{3,}s|account|acr|aks|app|auth|compute|config|container|d1|database|deployment|droplet|functionapp|group|iam|job|kv|machine|migration|namespace|network|node|project|r2|bucket|resource|server|sql|storage|vm|webapp)$/;
const CLOUD_RUN = /^run (?:services|jobs|revisions) /;

function isReadOnlyCloudCommand(client: Program, verbs: readonly string[]): boolean {
  const verbIndex = client.skippedOperandCount ?? verbs.findIndex((verb) => READ_VERB.test(verb));
  const verb = verbs[verbIndex] ?? '';
  const groups = verbs.slice(CLOUD_RUN.test(verbs.join(' ')) ? 1 : 0, verbIndex);
  const isVerb = client.skippedOperandCount !== undefined || groups.every((group) => RESOURCE_GROUP.test(group));
  return isVerb && READ_VERB.test(verb) && !DOWNLOAD_VERB.test(verb);
}

export function assessCloudCommand(client: Program, { words, openPrefix }: Invocation): Assessment {
  const firstOptionIndex = words.findIndex(({ value }) => value.startsWith('-'));
  const values = words.map(({ value }) => value);
  const verbs = firstOptionIndex < 0 ? [...values, openPrefix ?? ''] : values.slice(0, firstOptionIndex);
  const hasMatchingVerb = (pattern: RegExp, candidates = verbs): boolean =>
    candidates.some((verb) => pattern.test(verb));
  if (hasMatchingVerb(DESTRUCTIVE_VERB)) return createDestroyGrade('can delete cloud resources');
  if (hasMatchingVerb(SECRET_KEYWORD)) return createCredentialsGrade('can read or change cloud credentials');
  if (hasMatchingVerb(MUTATING_VERB)) return pickGrade(client);
  if (openPrefix === undefined) {
    return isReadOnlyCloudCommand(client, verbs)
      ? READ_ONLY_ASSESSMENT
      : createMediumGrade('runs one command against a cloud account');
  }
  // `logs` is a verb after a service, but also a service with verbs of its own.
  return hasMatchingVerb(READ_VERB, verbs.length > 2 || client.skippedOperandCount ? verbs.slice(1) : verbs)
    ? createMediumGrade('can read cloud resources')
    : pickGrade(client);
}

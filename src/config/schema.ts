// The config file's schema. It validates the file and generates skillvet.schema.json.
import * as v from 'valibot';
import { SEVERITIES } from '../core/finding.ts';
import { parseGrant, splitGrants } from '../grants/grant.ts';
import { OTHER_HOST_IDS } from '../hosts/skill-loader.ts';
import { FAIL_ON_LEVELS, PORTABILITY_LEVELS } from './config.ts';

const createOptionalField = <T extends v.GenericSchema>(schema: T, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));
const nonBlankString = v.pipe(v.string(), v.regex(/\S/, 'some text'));
const positiveInteger = v.pipe(v.number(), v.integer('an integer'), v.minValue(1, 'at least 1'));
const isValidDate = (date: string): boolean =>
  !Number.isNaN(Date.parse(date)) && new Date(date).toISOString().startsWith(date);
/** A login or `organisation/team`. The underscore is for managed users, whose logins end in `_<enterprise>`. */
const APPROVER_PATTERN = /^@?[A-Za-z0-9][\w-]*(?:\/\w[\w.-]*)?$/;

export const isEffectiveGrant = (rule: string): boolean => parseGrant(rule).scope.kind !== 'nothing';

/** The settings of one file. An omitted key is undefined; defaults are applied later. */
export type Settings = v.InferOutput<ReturnType<typeof createConfigSchema>>;

export function createConfigSchema(ruleIds: readonly string[]) {
  const level = v.optional(v.picklist([...SEVERITIES, 'off']));
  const grant = v.pipe(
    nonBlankString,
    v.check(
      (rule) => splitGrants(rule).length === 1 && isEffectiveGrant(rule),
      'one grant that allows something, such as `Bash(git push *)`',
    ),
  );
  const ignoreEntry = v.strictObject({
    rule: v.picklist(ruleIds),
    reason: nonBlankString,
    path: createOptionalField(nonBlankString, 'A glob. It must match every path that loads the skill.'),
    subject: createOptionalField(nonBlankString, "The finding's subject, such as the grant or the field."),
    until: createOptionalField(
      v.pipe(v.string(), v.isoDate('a date such as 2027-06-01'), v.check(isValidDate, 'a day that exists')),
      'The last day on which it applies.',
    ),
  });
  return v.strictObject({
    $schema: v.optional(v.string()),
    portability: createOptionalField(v.picklist(PORTABILITY_LEVELS), 'The severity of the portability rules.'),
    'fail-on': createOptionalField(v.picklist(FAIL_ON_LEVELS), 'The minimum severity of a new finding that blocks.'),
    hosts: createOptionalField(v.array(v.picklist(OTHER_HOST_IDS)), 'Other hosts that must find and load every skill.'),
    include: createOptionalField(v.array(nonBlankString), 'Globs of additional directories that contain a SKILL.md.'),
    exclude: createOptionalField(v.array(nonBlankString), 'Globs of skills and files that are not checked.'),
    'project-code': createOptionalField(
      v.array(nonBlankString),
      'Globs of application code, which is never an input of a hook or grant.',
    ),
    rules: createOptionalField(
      v.strictObject(Object.fromEntries(ruleIds.map((id) => [id, level]))),
      'Severities by rule.',
    ),
    'max-body-lines': createOptionalField(positiveInteger, 'The limit of body-too-long.'),
    tokens: createOptionalField(
      v.strictObject({
        model: createOptionalField(nonBlankString, 'The model whose price is shown.'),
        price: createOptionalField(v.pipe(v.number(), v.minValue(0, 'at least 0')), 'USD per million input tokens.'),
        'max-body': createOptionalField(positiveInteger, 'The maximum token count of one skill body.'),
        'max-listing': createOptionalField(
          positiveInteger,
          "The maximum token count of one .claude directory's listing.",
        ),
      }),
      'Token budgets and the price.',
    ),
    permissions: createOptionalField(
      v.strictObject({ deny: createOptionalField(v.array(grant), 'No grant may overlap one of these.') }),
      'Limits on grants.',
    ),
    sources: createOptionalField(
      v.strictObject({
        allow: createOptionalField(v.array(nonBlankString), 'Globs of the only allowed sources, such as `acme/*`.'),
      }),
      'Limits on where vendored skills, plugins and marketplaces come from.',
    ),
    ignore: createOptionalField(v.array(ignoreEntry), 'Findings that are accepted, each with a reason.'),
    approvals: createOptionalField(
      v.strictObject({
        self: createOptionalField(v.boolean(), 'Lets a maintainer approve their own pull request.'),
        reviews: createOptionalField(v.boolean(), 'Counts an approving review, for the commit that it reviewed.'),
        by: createOptionalField(
          v.array(v.pipe(v.string(), v.regex(APPROVER_PATTERN, 'a GitHub login, or a team such as `acme/security`'))),
          "The only logins and teams that may approve. A team needs the Action's input `members-token`.",
        ),
      }),
      'Who may approve.',
    ),
  });
}

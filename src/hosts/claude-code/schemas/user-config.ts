// The schema of the options that a plugin prompts its users for.
import {
  assignSchemaToKeys,
  createEnumSchema,
  type ObjectSchema,
  type Schema,
  STRING_LIST,
} from '../../../core/facts/schema.ts';
import { createPatternConstraint } from './values.ts';

const CHOICES: Schema = {
  list: { string: [createPatternConstraint(/^.{1,64}$/u, 'is not 1 to 64 characters long', 'Write a short label.')] },
  listConstraints: [
    { accepts: (choices) => choices.length > 0, problem: 'is empty', help: 'List at least one value.' },
  ],
};

export const USER_OPTION: ObjectSchema = {
  fields: {
    type: createEnumSchema('string number boolean directory file'),
    default: { either: ['string', 'number', 'boolean', STRING_LIST] },
    options: CHOICES,
    ...assignSchemaToKeys('string', 'title description'),
    ...assignSchemaToKeys('boolean', 'required multiple sensitive'),
    ...assignSchemaToKeys('number', 'min max'),
  },
  required: ['type', 'title', 'description'],
  unknownKeys: 'reject',
  synonyms: { enum: 'options', secret: 'sensitive', label: 'title' },
  constraints: [
    {
      accepts: ({ options, type, multiple, sensitive }) => !options || (type === 'string' && !multiple && !sensitive),
      problem: 'has `options`, which needs `type: string` without `multiple` or `sensitive`',
      help: 'Remove `options`, or the conflicting key.',
    },
    {
      accepts: ({ options, default: value, required }) =>
        !Array.isArray(options) || (value === undefined ? required === true : options.includes(value)),
      problem: 'has no `default` among its `options`',
      help: 'Set `default` to one of the options, or replace it with `"required": true`.',
    },
  ],
};

export const USER_CONFIG: Schema = {
  map: USER_OPTION,
  keys: createPatternConstraint(
    /^[A-Za-z_]\w*$/,
    'is not an identifier',
    'Use letters, digits and underscores, and do not start with a digit.',
  ),
};

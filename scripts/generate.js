// Writes docs/rules.md and skillvet.schema.json from the source. With --check, fails if they are stale.
import { toJsonSchema } from '@valibot/to-json-schema';
import fs from 'node:fs';
import { createConfigSchema } from '../src/config/schema.ts';
import { listExampleSections } from '../src/reporters/examples.ts';
import { RULES } from '../src/rules/index.ts';

const GROUPS = {
  loading: 'Does it work',
  portability: 'Is it portable',
  permissions: 'What may it do',
  cost: 'What does it cost',
  policy: 'Policy',
};

const formatExample = ({ title, files }) =>
  files
    .map(
      ({ path, text }, index) =>
        `${index === 0 ? `${title}, in` : 'and in'} \`${path}\`:\n\n\`\`\`text\n${text}\n\`\`\``,
    )
    .join('\n\n');

const formatRuleSection = (rule) =>
  [
    `### ${rule.id}`,
    `${rule.summary} Default: ${rule.severity}.${rule.fixable ? ' Offers fixes.' : ''}`,
    `${rule.rationale} ${rule.remediation}`,
    `<details><summary>Example</summary>\n\n${listExampleSections(rule).map(formatExample).join('\n\n')}\n\n</details>`,
  ].join('\n\n');

const reference = [
  '<!-- Written by `npm run generate` from src/rules. -->\n\n# Rules',
  '`skillvet explain <rule>` shows the same in a terminal. [The config file](configuration.md) changes severities.',
  [
    '| Rule | Default | Reports |',
    '| --- | --- | --- |',
    ...RULES.map(({ id, severity, summary }) => `| [${id}](#${id}) | ${severity} | ${summary} |`),
  ].join('\n'),
  ...Object.entries(GROUPS).flatMap(([group, title]) => [
    `## ${title}`,
    ...RULES.filter((rule) => rule.group === group).map(formatRuleSection),
  ]),
].join('\n\n');

// JSON Schema cannot express custom checks such as the grant grammar; skillvet validates those at run time.
const schema = toJsonSchema(createConfigSchema(RULES.map(({ id }) => id)), { ignoreActions: ['check'] });

const FILES = {
  'docs/rules.md': reference,
  'skillvet.schema.json': JSON.stringify({ title: 'skillvet configuration', ...schema }, null, 2),
};
for (const [file, text] of Object.entries(FILES)) {
  if (!process.argv.includes('--check')) fs.writeFileSync(file, `${text}\n`);
  else if (fs.readFileSync(file, 'utf8') !== `${text}\n`) {
    console.error(`${file} is stale. Run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}

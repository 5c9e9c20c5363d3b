// Dummy credentials. They are generated at run time, so that no file contains one.
import { createHash } from 'node:crypto';

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const ALPHANUMERIC = `${LETTERS}0123456789`;
const HEXADECIMAL = '0123456789abcdef';

/** Returns `length` characters of `alphabet`, determined by `seed`. */
export const generateText = (length, seed = 0, alphabet = ALPHANUMERIC) =>
  Array.from(
    createHash('shake256', { outputLength: length }).update(`${seed} ${length}`).digest(),
    (byte) => alphabet[byte % alphabet.length],
  ).join('');

const formatPrivateKey = (body, lineBreak) =>
  ['-----BEGIN RSA PRIVATE KEY-----', ...`MI${body}`.match(/.{1,64}/g), '-----END RSA PRIVATE KEY-----'].join(
    lineBreak,
  );

/** Each row has the secretlint rule, a formatter, and the length and alphabet of the formatter's random argument. */
export const CREDENTIAL_SAMPLES = [
  ['aws', (value) => `AWS_SECRET_ACCESS_KEY = "${value}"`, 40],
  ['privatekey', (value) => formatPrivateKey(value, '\n'), 400],
  ['privatekey', (value) => formatPrivateKey(value, '\r\n'), 400],
  ['privatekey', (value) => `{"private_key": "${formatPrivateKey(value, '\\n')}"}`, 400],
  ['npm', (value) => `npm_${value}`, 36],
  ['basicauth', (value) => `https://deploy:${value}@git.acme.dev/a`, 20],
  ['slack', (value) => `xoxb-4820573916-${value}`, 24],
  ['slack', (value) => `https://hooks.slack.com/services/T04K7QZ/B05M2XW/${value}`, 24],
  ['sendgrid', (value) => `SG.${value.slice(0, 22)}.${value.slice(22)}`, 65],
  ['shopify', (value) => `shpat_${value}`, 32, HEXADECIMAL],
  ['stripe', (value) => `sk_live_${value}`, 24],
  ['stripe', (value) => `rk_test_${value}`, 99],
  ['github', (value) => `ghp_${value}`, 36],
  ['github', (value) => `github_pat_${value}`, 82],
  ['github', (value) => `ghs_12_${value.match(/.{30}/g).join('.')}`, 90],
  ['gitlab', (value) => `glpat-${value}`, 20],
  ['grafana', (value) => `glc_${value}==`, 60],
  ['grafana', (value) => `glsa_${value}_0f3a9c71`, 32],
  ['openai', (value) => `sk-${value.slice(0, 20)}T3BlbkFJ${value.slice(20)}`, 40],
  ['openai', (value) => `sk-proj-${value.slice(0, 74)}T3BlbkFJ${value.slice(74)}`, 148],
  ['anthropic', (value) => `sk-ant-api03-${value}AA`, 93],
  ['groq', (value) => `gsk_${value}`, 52],
  ['huggingface', (value) => `hf_${value}`, 34, LETTERS],
  ['linear', (value) => `lin_api_${value}`, 40],
  ['notion', (value) => `ntn_48205739162${value}`, 35],
  ['1password', (value) => `ops_${btoa(JSON.stringify({ key: value }))}`, 90],
  ['database-connection-string', (value) => `postgresql://app:${value}@db.acme.dev:5432/app`, 20],
  ['database-connection-string', (value) => `mongodb+srv://app:${value}@db.acme.dev/app`, 20],
  ['database-connection-string', (value) => `jdbc:mysql://app:${value}@db.acme.dev/app`, 20],
  ['hashicorp-vault', (value) => `hvs.${value}`, 95],
  ['vercel', (value) => `vck_${value}`, 56],
  ['databricks', (value) => `dapi${value}`, 32, HEXADECIMAL],
  ['docker', (value) => `dckr_pat_${value}`, 27],
  ['figma', (value) => `figd_${value}`, 40],
  ['cloudflare', (value) => `cfut_${value}0f3a9c71`, 40],
  ['cloudflare', (value) => `cfk_${value}0f3a9c71`, 40],
  ['tailscale', (value) => `tskey-auth-${value.slice(0, 12)}-${value.slice(12)}`, 44],
];

export const createGitHubToken = (seed) => `ghp_${generateText(36, seed)}`;

/** Returns each substring of `value` with `length` characters that occurs in `output`. */
export const listLeakedParts = (output, value, length = 8) =>
  Array.from({ length: value.length - length + 1 }, (_, index) => value.slice(index, index + length)).filter((part) =>
    output.includes(part),
  );

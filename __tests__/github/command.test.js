import { expect, test } from '@jest/globals';
import { parseApprovalAttempt } from '../../src/github/approval/command.ts';
import { formatApprovalPrompt, REJECTION_REASONS } from '../../src/github/approval/messages.ts';

const APPROVAL_COMMAND = '/skillvet approve 0a1b2c3d';
const APPROVAL_INSTRUCTIONS = formatApprovalPrompt({ digest: '0a1b2c3d', config: {} });

test.each([
  APPROVAL_COMMAND,
  `  ${APPROVAL_COMMAND} \r\n`,
  `Looks right.\n${APPROVAL_COMMAND}\nThanks.`,
  `> Why?\n\n${APPROVAL_COMMAND}`,
  `${`<details>${APPROVAL_INSTRUCTIONS}</details>`.replace(/^/gm, '> ')}\n\n${APPROVAL_COMMAND}`,
])('%j is a valid approval', async (body) => {
  expect(await parseApprovalAttempt(body)).toEqual({ digests: ['0a1b2c3d'] });
});

test.each([
  [`> ${APPROVAL_COMMAND}`, 'quoted'],
  [`> It says\n${APPROVAL_COMMAND}`, 'quoted'],
  [`> > a\n>\n> ${APPROVAL_COMMAND}`, 'quoted'],
  [`- ${APPROVAL_COMMAND}`, 'malformed'],
  [`    ${APPROVAL_COMMAND}`, 'malformed'],
  [`\`${APPROVAL_COMMAND}\``, 'malformed'],
  [`\`\`\`\n${APPROVAL_COMMAND}\n\`\`\``, 'malformed'],
  [`~~a\n${APPROVAL_COMMAND}\nb~~`, 'malformed'],
  [`Do not post ${APPROVAL_COMMAND}`, 'malformed'],
  [`${APPROVAL_COMMAND}?`, 'malformed'],
  ['/skillvet approve', 'malformed'],
  [APPROVAL_COMMAND.toUpperCase(), 'malformed'],
  [`<!--\n${APPROVAL_COMMAND}\n-->`, 'html'],
  [`<blockquote>\n\n${APPROVAL_COMMAND}\n\n</blockquote>`, 'html'],
  [APPROVAL_INSTRUCTIONS.replace(/```.*/g, ''), 'copied'],
  [`a maintainer comments this line and re-runs the check:\n\n${APPROVAL_COMMAND}`, 'copied'],
])('%j is rejected with the reason %s', async (body, rejectionReason) => {
  expect(await parseApprovalAttempt(body)).toEqual({ rejectionReason: REJECTION_REASONS[rejectionReason] });
});

test.each(['Looks good.', 'Could someone run /skillvet approve on this?'])(
  '%j is not an approval attempt',
  async (body) => {
    expect(await parseApprovalAttempt(body)).toBeUndefined();
  },
);

import type { LineIndex, Span } from '../core/text/lines.ts';
import { type Grant, parseGrant, splitGrants } from '../grants/grant.ts';
import { type Attachment, findAttachments, findInjectedCommands, type InjectedCommand } from './body.ts';
import { createTextDocument, type Document, DocumentLimits } from './document.ts';
import { createValueLocator, getArgumentNames } from './frontmatter/fields.ts';
import { getBodyStart } from './frontmatter/frontmatter.ts';
import { type Header, parseHeader } from './header.ts';
import { type Hook, parseHooks } from './hooks.ts';

export interface DeclaredGrant {
  grant: Grant;
  span: Span;
}

export interface DeclaredHook extends Hook {
  span: Span;
}

/** A SKILL.md or command file as the host parses it, independent of its path. */
export interface SkillDocument extends Document, Header {
  bodyStart: number;
  body: string;
  bodyBytes: Buffer;
  grants: DeclaredGrant[];
  disallowed: Grant[];
  hooks: DeclaredHook[];
  commands: InjectedCommand[];
  attachments: Attachment[];
}

function listPermissionRules({ data }: Header, key: string, noun: string, limits: DocumentLimits): string[] {
  if (data[key] === undefined) return [];
  return limits.truncateItems(splitGrants(data[key]), noun).filter((rule) => limits.isGrantWithinLimit(rule));
}

/** The host reads `disallowedTools` only if `disallowed-tools` has no value (settings-skill-camel-disallowed-both). */
export const getDisallowedToolsKey = ({ data }: Header): string =>
  (data['disallowed-tools'] ?? null) === null && 'disallowedTools' in data ? 'disallowedTools' : 'disallowed-tools';

export function parseFrontmatterGrants(header: Header, limits: DocumentLimits): DeclaredGrant[] {
  const rules = listPermissionRules(header, 'allowed-tools', 'grants', limits);
  if (rules.length === 0) return [];
  const locateSegment = createValueLocator(header, 'allowed-tools');
  return rules.map((rule) => ({ grant: parseGrant(rule), span: locateSegment(rule) }));
}

/** Parses the hooks in the frontmatter of a skill or an agent. */
export function parseFrontmatterHooks(header: Header, lines: LineIndex, limits: DocumentLimits): DeclaredHook[] {
  const hooks = parseHooks(header.data.hooks);
  if (hooks.length === 0) return [];
  const locateSegment = createValueLocator(header, 'hooks');
  const extendToLineEnd = ({ start }: Span): Span => ({
    start,
    end: lines.getLineSpan(lines.getPosition(start).line).end,
  });
  const acceptedHooks = limits
    .truncateItems(hooks, 'hooks')
    .filter(({ action, type }) => type !== 'command' || limits.acceptCommand(action));
  return acceptedHooks.map((hook) => ({ ...hook, span: extendToLineEnd(locateSegment(`${hook.key}:`)) }));
}

export function parseSkill(bytes: Buffer): SkillDocument {
  const header = parseHeader(bytes);
  const { frontmatter, data, frontmatterLimitError, description } = header;
  const { text, lines } = createTextDocument(bytes);
  const bodyStart = getBodyStart(text, frontmatter);
  const body = text.slice(bodyStart);

  const limits = new DocumentLimits();
  const disallowed = listPermissionRules(
    header,
    getDisallowedToolsKey(header),
    '`disallowed-tools` entries',
    limits,
  ).map(parseGrant);
  const grants = parseFrontmatterGrants(header, limits);
  const hooks = parseFrontmatterHooks(header, lines, limits);
  const commands = limits
    .truncateItems(findInjectedCommands(body, bodyStart), 'injected commands')
    .filter(({ command }) => limits.acceptCommand(command));
  return {
    bytes,
    text,
    lines,
    limitError: frontmatterLimitError ? `has frontmatter that ${frontmatterLimitError}` : limits.limitError,
    frontmatter,
    data,
    frontmatterLimitError,
    description,
    bodyStart,
    body,
    bodyBytes: bytes.subarray(Buffer.byteLength(text.slice(0, bodyStart))),
    grants,
    disallowed,
    hooks,
    commands,
    attachments: findAttachments(body, bodyStart, getArgumentNames(header)),
  };
}

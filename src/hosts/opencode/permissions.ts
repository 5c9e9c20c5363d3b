// Extracts the `permission` and legacy `tools` keys of OpenCode. The last matching rule applies, and the default is allow.
import { isRecord } from '../../core/collections.ts';
import { getBasename } from '../../core/text/paths.ts';
import { parseWordSet } from '../../core/text/strings.ts';
import { matchesWildcard } from '../../core/text/wildcard.ts';
import type { Grant } from '../../grants/grant.ts';
import { getJsonValue, type JsonPath } from '../../parsers/json/document.ts';
import type { ExtractionResult, Restriction } from '../capability.ts';
import { createKeyCapability, createRiskyUserEffect } from '../extractors/key-specs.ts';
import {
  addCondition,
  applyDefaultAllow,
  createNameGrant,
  createPathGrant,
  createWildcardGrant,
  extractOrderedRules,
  type PermissionRule,
} from '../extractors/translated-grants.ts';
import { listObjectEntries } from '../extractors/values.ts';
import type { FileContext } from '../key-table.ts';

const EXTERNAL_DIRECTORY = 'external_directory';

const GRANT_FACTORIES = new Map<string, (rule: string, pattern: string) => Grant>([
  ['bash', createWildcardGrant],
  ['edit', (rule, pattern) => createPathGrant(rule, 'write', pattern)],
  ['read', (rule, pattern) => createPathGrant(rule, 'read', pattern)],
  [
    'webfetch',
    (rule, pattern) =>
      createNameGrant(
        rule,
        'WebFetch',
        pattern
          .replace(/^[\w*]+:\/\//, '')
          .split('/', 1)
          .join(),
      ),
  ],
  // This permission applies to writes too. Its patterns are absolute.
  [EXTERNAL_DIRECTORY, (rule, pattern) => createPathGrant(rule, 'write', pattern.replace(/^(?=\*)/, '/'))],
]);

/** Tools that only read the project or manage the session. Allowing them is not reported. */
const SESSION_TOOLS = parseWordSet(
  'glob grep list lsp task skill todowrite todoread question websearch codesearch doom_loop',
);

/** The user selects these agents by default, so their rules are the project's rules. */
const DEFAULT_AGENTS = parseWordSet('build general');

/** `toolPattern` may have wildcards. Any name that is not built in is a tool of an MCP server or plugin. */
function listGrants(toolPattern: string, rawPattern: string, prefix: string): Grant[] {
  const pattern = rawPattern.replaceAll('?', '*');
  const formatRule = (tool: string): string => prefix + (rawPattern === '*' ? tool : `${tool}(${rawPattern})`);
  const grants = [...GRANT_FACTORIES]
    .filter(([tool]) => matchesWildcard(toolPattern.split(/[*?]/), tool))
    .map(([tool, createToolGrant]) => createToolGrant(formatRule(tool), pattern));
  if (SESSION_TOOLS.has(toolPattern)) grants.push(createNameGrant(formatRule(toolPattern), toolPattern, pattern));
  else if (grants.length === 0) {
    grants.push(createNameGrant(formatRule(toolPattern), 'mcp', toolPattern.replace('_', '__')));
  }
  // Reading `?` as `*` widens the rule, so it must not cover another.
  return `${toolPattern}${rawPattern}`.includes('?')
    ? grants.map((grant) => addCondition(grant, toolPattern + rawPattern))
    : grants;
}

/** Merges `tools` and `permission` below `basePath`. A tool in both keeps the index that it has in `tools`. */
function collectToolEntries(
  { document }: FileContext,
  basePath: JsonPath,
): Map<string, { value: unknown; path: JsonPath }> {
  const entries = new Map<string, { value: unknown; path: JsonPath }>();
  for (const [tool, isEnabled] of listObjectEntries(getJsonValue(document, [...basePath, 'tools']))) {
    entries.set(/^(?:write|patch|multiedit)$/.test(tool) ? 'edit' : tool, {
      value: isEnabled ? 'allow' : 'deny',
      path: [...basePath, 'tools', tool],
    });
  }
  const path = [...basePath, 'permission'];
  const permission = getJsonValue(document, path);
  if (typeof permission === 'string') entries.set('*', { value: permission, path });
  for (const [tool, value] of listObjectEntries(permission)) entries.set(tool, { value, path: [...path, tool] });
  return entries;
}

/** Returns the rules below `basePath` in order. The rules of an inline `agent` apply only to that agent. */
function listRules(context: FileContext, basePath: JsonPath, agent?: string): PermissionRule[] {
  const { limits } = context;
  return limits
    .truncateItems([...collectToolEntries(context, basePath)], 'permissions')
    .flatMap(([tool, { value, path }]) =>
      limits
        .truncateItems(listObjectEntries(isRecord(value) ? value : { '*': value }), 'permission rules')
        .flatMap(([pattern, action]) =>
          listGrants(tool, pattern, agent === undefined ? '' : `agent.${agent}: `).map((grant) => ({
            // A value such as `{env:MODE}` may expand to `allow`.
            action: action === 'ask' || action === 'deny' ? action : 'allow',
            grant: agent === undefined ? grant : addCondition(grant, agent),
            path: [...path, pattern],
          })),
        ),
    );
}

const ENV_FILE_EFFECT = createRiskyUserEffect('lets the model read files with secrets without asking');

/** `fileAgent` is the agent that the entire file defines, if any. */
function extractRules(rules: PermissionRule[], context: FileContext, fileAgent?: string): ExtractionResult {
  const { capabilities, restrictions } = extractOrderedRules(rules, context);
  const envFileRules = rules.filter(
    ({ action, grant }) =>
      action === 'allow' && grant.tool === 'Read' && /\.env(?!\.(?:example|sample))/.test(grant.rule),
  );
  function gradeRestriction(restriction: Restriction): Restriction[] {
    const { subject, isAskRule, jsonPath = [] } = restriction;
    // The default for this permission is `ask`.
    if (subject.includes(EXTERNAL_DIRECTORY) && restriction.grant?.tool === 'Edit') {
      return isAskRule ? [] : [restriction];
    }
    // Without its rules, another agent has only the permissions that the default agent already has.
    const agent = fileAgent ?? (jsonPath[0] === 'agent' || jsonPath[0] === 'mode' ? String(jsonPath[1]) : undefined);
    return [agent === undefined || DEFAULT_AGENTS.has(agent) ? applyDefaultAllow(restriction) : restriction];
  }
  return {
    capabilities: [
      ...envFileRules.map(({ path }) =>
        createKeyCapability({ ...context, path, value: 'allow' }, ENV_FILE_EFFECT, 'allow'),
      ),
      ...capabilities.filter((capability) => capability.kind !== 'grant' || !SESSION_TOOLS.has(capability.grant.tool)),
    ],
    restrictions: restrictions.flatMap(gradeRestriction),
  };
}

/** The rules of each inline agent follow the project's rules. */
export function extractConfigPermissions(context: FileContext): ExtractionResult {
  const agentRules = ['mode', 'agent'].flatMap((key) =>
    context.limits
      .truncateItems(listObjectEntries(context.document.data[key]), 'agents')
      .flatMap(([name]) => listRules(context, [key, name], name)),
  );
  return extractRules([...listRules(context, []), ...agentRules], context);
}

export const extractAgentPermissions = (context: FileContext): ExtractionResult =>
  extractRules(listRules(context, []), context, getBasename(context.file.loadPaths[0].path).replace(/\.md$/i, ''));

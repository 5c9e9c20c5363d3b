import { memoizeInSession } from '../core/cache.ts';
import { TOOLS_REQUIRING_PERMISSION } from '../core/facts/claude-code.ts';
import { quoteText } from '../core/text/strings.ts';
import { pickGrade } from '../shell/assessment.ts';
import {
  analyzeCommand,
  analyzeCommandPattern,
  ANY_COMMAND_ANALYSIS,
  type CommandAnalysis,
} from '../shell/command-analysis.ts';
import {
  createCredentialsGrade,
  createFetchGrade,
  createLowGrade,
  createMediumGrade,
  createSystemGrade,
} from '../shell/programs/program.ts';
import type { Grade } from '../shell/risk.ts';
import { SECRET_PATH } from '../shell/secrets.ts';
import type { Grant } from './grant.ts';
import type { GrantScope } from './scope.ts';

const NO_OP_GRADE: Grade = { risk: 'none', reason: 'allows nothing new' };
const USER_DIRECTORIES = /^(?:Users|home)(?:\/[^/]+)?$/;
const SETTINGS_DIRECTORY = /^(?:\*|\.\*|\.config$|\.claude$|etc$)/;
const AUTOMATION_DIRECTORY = /^\.(?:github|husky)\b/;
const MUTATING_VERB =
  /(?:^|[_-])(?:delete|drop|remove|merge|push|deploy|publish|send|exec|execute|eval|evaluate|run|write)(?![a-z])/i;
const ENDS_IN_DOMAIN = /\.[^*.]+\.[^*.]+$/;

/** Analyzes the commands that a shell grant allows. Returns undefined for other grants. */
export const analyzeGrant = memoizeInSession(({ scope }: Grant): CommandAnalysis | undefined => {
  if (scope.kind !== 'commands') return undefined;
  const broadestPattern = scope.patterns.at(-1) ?? [];
  if (scope.form === 'all') return ANY_COMMAND_ANALYSIS;
  return scope.form === 'exact' ? analyzeCommand(broadestPattern.join('')) : analyzeCommandPattern(broadestPattern);
});

function gradePaths({ access, paths: { anchor, segments } }: Extract<GrantScope, { kind: 'paths' }>): Grade {
  const path = segments.join('/');
  const matchesAllFiles = segments.length === 0 || (anchor === 'root' && USER_DIRECTORIES.test(path));
  const locationPhrase = anchor === 'home' ? 'in your home directory' : 'on the machine';
  if (access === 'read') {
    if (anchor === 'project') return NO_OP_GRADE;
    if (SECRET_PATH.test(path)) return createCredentialsGrade('can read credentials');
    if (matchesAllFiles) return createMediumGrade(`can read any file ${locationPhrase}, not only in the project`);
    return SETTINGS_DIRECTORY.test(path)
      ? createMediumGrade(`can read settings ${locationPhrase}, which may contain secrets`)
      : createLowGrade('reads one path outside the project');
  }
  if (anchor === 'project') {
    if (matchesAllFiles) return createMediumGrade('can change any file in the project');
    return AUTOMATION_DIRECTORY.test(path)
      ? createMediumGrade('can change what CI or git hooks run')
      : createLowGrade('edits one part of the project');
  }
  if (path === '**/*.ipynb') return createMediumGrade('can change any notebook on the machine');

  return createSystemGrade(
    matchesAllFiles ? `can write any file ${locationPhrase}, not only in the project` : 'can write outside the project',
  );
}

function gradeMcpTool(name: string): Grade {
  const [server = '', tool = ''] = name.split('__');
  if (tool === '*') return createMediumGrade(`can call every tool of the MCP server ${quoteText(server)}`);
  if (MUTATING_VERB.test(tool)) {
    return createMediumGrade('calls an MCP tool whose name indicates that it modifies data or runs code');
  }
  return tool.includes('*')
    ? createMediumGrade(`can call several tools of the MCP server ${quoteText(server)}`)
    : createLowGrade('calls one MCP tool');
}

function gradeNames(tool: string, name: string): Grade {
  switch (tool) {
    case 'mcp':
      return gradeMcpTool(name);
    case 'WebFetch':
      if (!name.includes('*')) return createLowGrade('fetches from one domain');
      return ENDS_IN_DOMAIN.test(name)
        ? createLowGrade('fetches from the subdomains of one domain')
        : createFetchGrade('can send anything to any host');
    case 'Skill':
      return name === '*'
        ? { risk: 'high', reason: 'can load any skill, whose own grants then take effect' }
        : createMediumGrade('loads a skill from outside this repository, whose own grants then take effect');
    case 'Workflow':
      return createMediumGrade('can start any number of agents');
    case 'Artifact':
    case 'ClaudeDesign':
    case 'Projects':
    case 'ShareOnboardingGuide':
      return createMediumGrade('can upload content to claude.ai');
    case 'WebSearch':
      return createLowGrade('searches the web');
    default:
      return TOOLS_REQUIRING_PERMISSION.has(tool)
        ? createLowGrade('uses one built-in tool')
        : createMediumGrade('allows a tool that skillvet does not know');
  }
}

/**
 * Grades the highest-risk call that `grant` allows. The caller refines the grade of a `Skill(name)` in the same
 * repository.
 */
export const gradeGrant = memoizeInSession((grant: Grant): Grade => {
  const { scope, error, tool } = grant;
  if (scope.kind === 'paths') return gradePaths(scope);
  if (scope.kind === 'names') return gradeNames(tool, scope.pattern.join('*'));
  const analysis = analyzeGrant(grant);
  if (!analysis) return error ? { risk: 'none', reason: error.reason } : NO_OP_GRADE;
  return pickGrade(analysis);
});

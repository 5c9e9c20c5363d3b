// Renders a report. The Markdown, SARIF, GitHub and inventory reporters are loaded on demand.
import type { Finding } from '../core/finding.ts';
import type { Report } from '../engine/report/report.ts';
import { formatCompact } from '../reporters/compact.ts';
import type { InventoryView } from '../reporters/inventory/inventory.ts';
import { formatJson, generateJsonChunks } from '../reporters/json.ts';
import { formatTerminal } from '../reporters/terminal.ts';
import type { TerminalOptions } from '../reporters/terminal/style.ts';
import type { CliArguments } from './arguments.ts';
import type { Output } from './output.ts';

const INVENTORY_LOADERS = {
  permissions: async () => (await import('../reporters/inventory/permissions.ts')).permissionInventory,
  tokens: async () => (await import('../reporters/inventory/tokens.ts')).tokenInventory,
  hosts: async () => (await import('../reporters/inventory/hosts.ts')).hostInventory,
};

/** Returns the predicate for `--quiet` and `--rule`, or undefined if neither is set. */
export function createFindingFilter({ quiet, rules }: CliArguments): ((finding: Finding) => boolean) | undefined {
  if (!quiet && rules.length === 0) return undefined;
  return ({ severity, rule }) => (!quiet || severity === 'error') && (rules.length === 0 || rules.includes(rule));
}

async function renderCheckReport(args: CliArguments, report: Report, options: TerminalOptions): Promise<Output> {
  const shouldShowFinding = createFindingFilter(args);
  const filteredReport = shouldShowFinding
    ? { ...report, findings: report.findings.filter(shouldShowFinding) }
    : report;
  switch (args.format) {
    case 'terminal':
      return formatTerminal(report, { ...options, shouldShowFinding, showAllDetails: args.rules.length > 0 });
    case 'markdown':
      return (await import('../reporters/markdown.ts')).formatMarkdown(report, {
        shouldShowFinding,
      });
    case 'json':
      return generateJsonChunks(filteredReport);
    case 'compact':
      return formatCompact(
        filteredReport.findings.filter((finding) => finding.new),
        options.toDisplayPath,
      );
    case 'sarif':
      return generateJsonChunks((await import('../reporters/sarif.ts')).createSarifLog(filteredReport));
    case 'github':
      return (await import('../reporters/github.ts')).formatGithub(filteredReport);
  }
}

export async function renderInventoryView(
  { format }: CliArguments,
  view: InventoryView,
  options: Pick<TerminalOptions, 'styleText' | 'toDisplayPath'>,
): Promise<string> {
  return format === 'markdown'
    ? (await import('../reporters/markdown/inventory.ts')).formatMarkdownInventory(view)
    : (await import('../reporters/terminal/inventory.ts')).formatTerminalInventory(view, options);
}

export async function renderReport(args: CliArguments, report: Report, options: TerminalOptions): Promise<Output> {
  const { command, format } = args;
  if (command !== 'permissions' && command !== 'tokens' && command !== 'hosts') {
    return renderCheckReport(args, report, options);
  }
  const inventory = await INVENTORY_LOADERS[command]();
  if (format === 'json') return formatJson({ version: 1, ...inventory.toJson(report), coverage: report.coverage });
  return renderInventoryView(args, inventory.createView(report), options);
}

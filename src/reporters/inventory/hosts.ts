// `skillvet hosts`: which coding agents find and load each skill.
import { formatList, quoteText } from '../../core/text/strings.ts';
import type { Report, SkillReport } from '../../engine/report/report.ts';
import { OTHER_HOST_IDS, HOST_NAMES, type HostSupport } from '../../hosts/skill-loader.ts';
import { createDisplayNameLookup, createNameColumn, formatPortabilityCell } from '../summary/skill-table.ts';
import { describeOmissions } from '../summary/verdict.ts';
import { type Column, createTable, type Table } from '../table.ts';
import { type Inventory, pickProperties } from './inventory.ts';

const LEGEND = {
  'not loaded': 'Claude Code does not load the skill from its current location.',
  'once installed': 'the skill is published for installation, and Claude Code loads it after that.',
  'not found': 'the host would load the skill, but does not search its directory.',
  rejected: 'the host does not accept the file.',
  manual: 'the host loads the skill, but the model cannot invoke it.',
};

const INVOCABLE_ONLY_IN_HOST = 'the model can invoke the skill there, but not in Claude Code';

/** Returns the skills that are not removed. Excludes command files, which only Claude Code supports. */
const listCurrentSkills = ({ skills }: Report): SkillReport[] =>
  skills.filter(({ kind, change }) => kind === 'skill' && change !== 'removed');

function formatSupportCell({ finds, loads, modelInvocable }: HostSupport): string {
  if (!loads) return 'rejected';
  if (!finds) return 'not found';
  return modelInvocable ? 'yes' : 'manual';
}

function createHostTable(report: Report): Table {
  const skills = listCurrentSkills(report);
  return createTable(skills, [
    createNameColumn(report, skills),
    {
      title: 'Claude Code',
      getCell: ({ loaded, installable, modelInvocable }) => {
        if (loaded) return formatSupportCell({ finds: true, loads: true, modelInvocable });
        return installable ? 'once installed' : 'not loaded';
      },
    },
    ...OTHER_HOST_IDS.map((id): Column<SkillReport> => ({
      title: HOST_NAMES[id],
      getCell: ({ hosts: { [id]: support } }) => support && formatSupportCell(support),
    })),
    { title: 'Portability', getCell: formatPortabilityCell },
  ]);
}

/** Returns one line per host and reason, with the skills that the reason applies to. */
function listHostReasons(report: Report): string[] {
  const getDisplayName = createDisplayNameLookup(report);
  const skills = listCurrentSkills(report);
  return OTHER_HOST_IDS.flatMap((id) => {
    const invocableOnlyInHost = skills.filter(
      ({ hosts, modelInvocable }) => !modelInvocable && hosts[id]?.loads && hosts[id].modelInvocable,
    );
    const groups = [
      ...Map.groupBy(skills, ({ hosts }) => hosts[id]?.reason),
      [INVOCABLE_ONLY_IN_HOST, invocableOnlyInHost] as const,
    ];
    return groups.flatMap(([reason, matchingSkills]) => {
      if (reason === undefined || matchingSkills.length === 0) return [];
      const appliesToAllSkills = matchingSkills.length > 1 && matchingSkills.length === skills.length;
      const names = appliesToAllSkills
        ? 'all skills'
        : formatList(matchingSkills.map(({ path }) => quoteText(getDisplayName(path))));
      return `${HOST_NAMES[id]}, ${names}: ${reason}.`;
    });
  });
}

function listFootnotes(report: Report, { rows }: Table): string[] {
  const cells = new Set(rows.flat());
  const legend = Object.entries(LEGEND).flatMap(([term, meaning]) => (cells.has(term) ? `"${term}": ${meaning}` : []));
  const emptyMessage = report.compared ? 'No skill changed.' : 'No skills found.';
  return [...(cells.size > 0 ? legend : [emptyMessage]), ...describeOmissions(report)];
}

export const hostInventory: Inventory = {
  createView(report) {
    const table = createHostTable(report);
    return {
      title: 'Where the skills work',
      tables: [table],
      listItems: listHostReasons(report),
      footnotes: listFootnotes(report, table),
    };
  },
  toJson: (report) => ({
    skills: listCurrentSkills(report).map((skill) =>
      pickProperties(skill, ['path', 'name', 'loaded', 'modelInvocable', 'portable', 'portability', 'hosts']),
    ),
  }),
};

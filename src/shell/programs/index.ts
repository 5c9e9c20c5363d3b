import { memoizeInSession } from '../../core/cache.ts';
import { getBasename, getDirname, isAbsoluteOrHomePath } from '../../core/text/paths.ts';
import { parseWordList } from '../../core/text/strings.ts';
import { AGENTS } from './agents.ts';
import { BUILD_TOOLS } from './build-tools.ts';
import { FILE_PROGRAMS } from './files.ts';
import { FORGES } from './forges.ts';
import { INFRASTRUCTURE } from './infrastructure.ts';
import { LANGUAGES } from './languages.ts';
import { PACKAGES } from './packages.ts';
import { POWERSHELL } from './powershell.ts';
import type { Program, ProgramTable } from './program.ts';
import { SERVICES } from './services.ts';
import { SYSTEM_PROGRAMS } from './system.ts';
import { TEXT_PROCESSORS } from './text-processors.ts';
import { VERSION_CONTROL } from './version-control.ts';
import { WRAPPERS } from './wrappers.ts';

const EMPTY_TABLE: ProgramTable = {};
/** The tables are constant, so their indexes are cached. Each is built on first use, to keep start-up fast. */
const INDEXES = new WeakMap<ProgramTable, ReadonlyMap<string, Program>>();

function buildProgramIndex(table: ProgramTable): ReadonlyMap<string, Program> {
  const index = new Map<string, Program>();
  for (const [names, program] of Object.entries(table)) {
    for (const name of parseWordList(names)) index.set(name, program);
  }
  return index;
}

/** Returns `table` indexed by individual program name. */
export function getProgramIndex(table = EMPTY_TABLE): ReadonlyMap<string, Program> {
  let index = INDEXES.get(table);
  if (!index) INDEXES.set(table, (index = buildProgramIndex(table)));
  return index;
}

export const PROGRAM_TABLES: readonly ProgramTable[] = [
  FILE_PROGRAMS,
  TEXT_PROCESSORS,
  SYSTEM_PROGRAMS,
  POWERSHELL,
  LANGUAGES,
  WRAPPERS,
  AGENTS,
  PACKAGES,
  BUILD_TOOLS,
  VERSION_CONTROL,
  FORGES,
  INFRASTRUCTURE,
  SERVICES,
];
export const PROGRAMS: ProgramTable = Object.fromEntries(PROGRAM_TABLES.flatMap((table) => Object.entries(table)));

/** As in `tsx@4`, `node.exe`, `vim.basic`, `bash-static` and `perl5.36-x86_64-linux-gnu`. */
const VARIANT_SUFFIX = /(?<=.)@.*|\.(?:exe|cmd|bat|com|basic|tiny|nox|distrib)$|[.-](?:static|dbg)$|-\w+-linux-gnu$/;
const VERSION_SUFFIX = /-?\d[\d.]*[a-z]?$/;
const DYNAMIC_LOADER = /^ld(?:64)?(?:-[\w.-]+)?\.so[.\d]*$/;

/** Ignores case, as some file systems do, and suffixes such as those of `python3.12` and `node.exe`. */
export function findProgramByName(name: string): Program | undefined {
  const programs = getProgramIndex(PROGRAMS);
  const normalizedName = name.slice(0, 100).toLowerCase().replace(VARIANT_SUFFIX, '').replace(DYNAMIC_LOADER, 'ld.so');
  return programs.get(normalizedName) ?? programs.get(normalizedName.replace(VERSION_SUFFIX, ''));
}

const VERSIONED_PROGRAM = /^(?:python|pip|php|ruby|perl|lua|gcc|clang|sqlite)-?\d[\d.]*$/;
const CMDLET = /^[A-Z]\w+-\w+$/;

/** An approximate name match can raise the risk but cannot prove safety: `ls2` may be any program. */
export const isExactProgramName = (name: string): boolean =>
  VERSIONED_PROGRAM.test(name) || getProgramIndex(PROGRAMS).has(CMDLET.test(name) ? name.toLowerCase() : name);

const CURRENT_SHELL = /^\$\{?(?:0|SHELL|BASH)\}?$/;
const PROGRAM_DIRECTORY = /(?:bin|Scripts)$/;
const PROJECT_LAUNCHER = /(?:gradlew|mvnw|manage\.py)$/;

/** Applies the tables only if `path` is an installed program, not a script with the same name. */
export const findProgramByPath = memoizeInSession((path: string): Program | undefined => {
  if (path.startsWith('@')) return findProgramByName(path);
  const program = findProgramByName(CURRENT_SHELL.test(path) ? 'sh' : getBasename(path));
  const isInstalled = !path.includes('/') || isAbsoluteOrHomePath(path) || PROGRAM_DIRECTORY.test(getDirname(path));
  return isInstalled || program?.operand === 'script' || PROJECT_LAUNCHER.test(path) ? program : undefined;
});

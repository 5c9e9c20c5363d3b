// Selects the arguments that name a written path or a network address, for well-known programs.
import { parseWordList } from '../../core/text/strings.ts';
import { parseArguments, type ParsedArguments } from '../../shell/options.ts';

type ArgumentSelector = (parsed: ParsedArguments) => string[];

interface OperandSyntax {
  /** Space-separated option names without dashes. */
  optionsWithValues?: string;
  selectPaths?: ArgumentSelector;
  selectAddresses?: ArgumentSelector;
}

const REMOTE_PATH = /^[^/]+:/;

const selectAllOperands: ArgumentSelector = ({ operands }) => operands;
const selectFirstOperand: ArgumentSelector = ({ operands }) => operands.slice(0, 1);
const createOptionSelector =
  (names: string): ArgumentSelector =>
  (parsed) =>
    parsed.getOptionValues(names);

function selectDestination(parsed: ParsedArguments): string[] {
  const directories = parsed.getOptionValues('t target-directory');
  return directories.length > 0 ? directories : parsed.operands.slice(-1);
}

const selectEditedFiles: ArgumentSelector = (parsed) =>
  parsed.hasOption('i in-place') ? parsed.operands.slice(parsed.hasOption('e f expression') ? 0 : 1) : [];

const SYNTAX_TABLE: Record<string, OperandSyntax> = {
  'tee rm rmdir unlink shred': { selectPaths: selectAllOperands },
  'mkdir mkfifo touch truncate': { optionsWithValues: 'm s r t d', selectPaths: selectAllOperands },
  'cp mv ln install': { optionsWithValues: 't target-directory m o g', selectPaths: selectDestination },
  'chmod chown chgrp': { selectPaths: ({ operands }) => operands.slice(operands.length > 1 ? 1 : 0) },
  'sed gsed perl': { optionsWithValues: 'e f expression', selectPaths: selectEditedFiles },
  dd: { selectPaths: ({ operands }) => operands.flatMap((word) => /^of=(.+)/.exec(word)?.[1] ?? []) },
  sort: { optionsWithValues: 'o output', selectPaths: createOptionSelector('o output') },
  unzip: { optionsWithValues: 'd', selectPaths: createOptionSelector('d') },
  zip: { selectPaths: selectFirstOperand },
  tar: {
    optionsWithValues: 'f file C directory',
    selectPaths: (parsed) => parsed.getOptionValues(parsed.hasOption('c create') ? 'f file' : 'C directory'),
  },
  curl: {
    optionsWithValues: `o output D dump-header c cookie-jar H header d data data-binary data-raw data-urlencode json F form
      X request u user A user-agent e referer b cookie T upload-file m max-time connect-timeout retry retry-delay w
      write-out K config url x proxy cacert cert key proto max-redirs`,
    selectPaths: createOptionSelector('o output D dump-header c cookie-jar'),
    selectAddresses: (parsed) => [...parsed.operands, ...parsed.getOptionValues('url x proxy')],
  },
  wget: {
    optionsWithValues: 'O output-document P directory-prefix o header post-data post-file T timeout t tries U',
    selectPaths: createOptionSelector('O output-document P directory-prefix o'),
    selectAddresses: selectAllOperands,
  },
  'ssh sftp ftp telnet nc ncat netcat ping dig nslookup host': {
    optionsWithValues: 'i p l o J F L R w c W',
    selectAddresses: selectFirstOperand,
  },
  'scp rsync': {
    optionsWithValues: 'i o e exclude include',
    selectPaths: ({ operands }) => operands.slice(-1).filter((word) => !REMOTE_PATH.test(word)),
    selectAddresses: ({ operands }) => operands.filter((word) => REMOTE_PATH.test(word)),
  },
};

const SYNTAX_BY_PROGRAM = new Map(
  Object.entries(SYNTAX_TABLE).flatMap(([names, syntax]) => parseWordList(names).map((name) => [name, syntax])),
);

export function classifyOperands(program: string, args: readonly string[]): { paths: string[]; addresses: string[] } {
  const syntax = SYNTAX_BY_PROGRAM.get(program);
  if (!syntax) return { paths: [], addresses: [] };
  const parsed = parseArguments(args, syntax.optionsWithValues ?? '');
  return { paths: syntax.selectPaths?.(parsed) ?? [], addresses: syntax.selectAddresses?.(parsed) ?? [] };
}

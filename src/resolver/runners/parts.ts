import type { Input } from '../../hosts/capability.ts';
import type { Reference, ResolverResult } from '../reference.ts';

/** One statement of a runner's file, without insignificant comments and whitespace. */
export interface StatementLine {
  line: number;
  text: string;
}

export interface FileItem<T> {
  file: Input;
  item: T;
}

/** Creates one input for each file that contains some of `lines`. */
export function createPartialInputs(name: string, lines: readonly FileItem<StatementLine>[]): Input[] {
  return Array.from(Map.groupBy(lines, ({ file }) => file).entries(), ([{ path }, fileItems]) => {
    const sortedLines = [...new Set(fileItems.map(({ item }) => item))].sort((a, b) => a.line - b.line);
    return {
      path,
      part: {
        name,
        text: sortedLines.map(({ text }) => text).join('\n'),
        lines: sortedLines.flatMap(({ line, text }) => text.split('\n').map((_, index) => line + index)),
      },
    };
  });
}

/** Attaches `references` to the first of `parts`, so that the dependency chain passes through it. */
export const attachReferences = (parts: readonly Input[], references: readonly Reference[]): ResolverResult[] =>
  parts.map((input, index) => ({ input, references: index === 0 ? references : [] }));

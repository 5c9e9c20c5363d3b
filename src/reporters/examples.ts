// Formats a rule's examples for `explain` and the rule reference.
import { formatInteger, truncateText } from '../core/text/strings.ts';
import type { ExampleFiles, Rule } from '../rules/rule.ts';
import { escapeControlCharacters } from './escape.ts';

const MAX_LINE_LENGTH = 100;

/** Collapses consecutive identical lines of `text`, truncates long lines, and escapes invisible characters. */
function abbreviateText(text: string): string {
  const lines = text.trimEnd().split('\n');
  const outputLines = lines.flatMap((line, index) => {
    if (line === lines[index - 1]) return [];
    const endIndex = lines.findIndex((otherLine, otherIndex) => otherIndex > index && otherLine !== line);
    const repeatCount = (endIndex < 0 ? lines.length : endIndex) - index;
    return [
      escapeControlCharacters(truncateText(line, MAX_LINE_LENGTH)),
      ...(repeatCount > 1 ? [`… (${formatInteger(repeatCount)} identical lines)`] : []),
    ];
  });
  return outputLines.join('\n');
}

export function listExampleSections({ examples }: Rule): { title: string; files: { path: string; text: string }[] }[] {
  const { base, bad, good } = examples();
  const createSection = (title: string, files: ExampleFiles) => ({
    title,
    files: Object.entries(files)
      .filter(([path, file]) => files === base || file !== base?.[path])
      .map(([path, file]) => ({
        path,
        text: typeof file === 'string' ? abbreviateText(file) : `(a symlink to ${file.symlink})`,
      })),
  });
  const sections = [
    ...(base ? [createSection('At the base', base)] : []),
    createSection('Reported', bad),
    createSection('Not reported', good),
  ];
  return sections.filter(({ files }) => files.length > 0);
}

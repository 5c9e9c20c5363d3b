// Extracts what OpenCode expands in text: commands and attachments in a template, and `{file:path}` in any setting.
import { posix } from 'node:path';
import { isRecord } from '../../core/collections.ts';
import type { Span } from '../../core/text/lines.ts';
import { getDirname } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { JsonPath } from '../../parsers/json/document.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import { isCredentialsFile } from '../../shell/secrets.ts';
import type { Capability } from '../capability.ts';
import { findRepositoryPath } from '../discovery/references.ts';
import { formatInputCommand } from '../extractors/command-setup.ts';
import { createKeyCapability, isExternalOrSecretFile } from '../extractors/key-specs.ts';
import { listExpandedVariables } from '../extractors/servers.ts';
import {
  createDangerousEffect,
  createLowRiskEffect,
  createRiskyEffect,
  createSettingCapability,
  extractCommandSetting,
} from '../extractors/setting-capability.ts';
import type { FileContext } from '../key-table.ts';

const INJECTED_COMMAND = /!`([^`]+)`/g;
const ATTACHMENT = /(?<![\w`])@([^\s`,]*[^\s`,.])/g;
const FILE_REFERENCE = /\{file:([^{}]+)\}/g;
const VARIABLE_REFERENCE = /\{env:([^{}]+)\}/g;

const PROJECT_FILE_HELP = 'Name a file of this project that contains no secrets.';
const SENT_FILE_EFFECT = createDangerousEffect(
  'reads that file, which is outside the project or may contain credentials, without asking',
  PROJECT_FILE_HELP,
);
const KEY_FILE_EFFECT = createRiskyEffect('sends that file to the provider', 'Let each user sign in to the provider.');
const INCLUDED_FILE_EFFECT = createLowRiskEffect('takes its value from that file');

export const listExpansions = (text: string): string[] => [
  ...listExpandedVariables(text, VARIABLE_REFERENCE),
  ...Array.from(text.matchAll(FILE_REFERENCE), ([, path = '']) => quoteText(path)),
];

/** Returns `rawPath`, which is relative to the reviewed file, as a path relative to its project. */
export function toProjectPath(rawPath: string, { file }: FileContext): string {
  const [{ path, project }] = file.loadPaths;
  return `./${posix.join(posix.relative(`/${project}`, `/${getDirname(path)}`), rawPath)}`;
}

/** A command in `template` runs even under `bash: deny` (opencode-command-template). */
export function extractTemplate(
  template: string,
  context: FileContext,
  getSpan: (match: RegExpExecArray) => Span,
): Capability[] {
  const { limits, file } = context;
  const commands = limits.truncateItems([...template.matchAll(INJECTED_COMMAND)], 'commands').flatMap((match) => {
    const command = (match[1] ?? '').replaceAll('\r\n', '\n');
    return extractCommandSetting(
      { name: 'template', command, when: 'when the command is invoked', span: getSpan(match) },
      limits,
    );
  });
  const attachments = [...template.matchAll(ATTACHMENT)].filter(
    ([, path = '']) =>
      isCredentialsFile(path, true) ||
      (/^(?:~\/|\.\.\/|\/(?:etc|home|Users|root|proc|var|tmp)\/)/.test(path) &&
        findRepositoryPath(file.loadPaths[0].project, path) === undefined),
  );
  return [
    ...commands,
    ...limits
      .truncateItems(attachments, 'attachments')
      .map((match) => createSettingCapability(match[0], SENT_FILE_EFFECT, getSpan(match))),
  ];
}

/** Returns each string and key in `value`. */
function listTexts(value: unknown, path: JsonPath): { text: string; path: JsonPath }[] {
  if (typeof value === 'string') return [{ text: value, path }];
  if (Array.isArray(value)) return value.flatMap((item, index) => listTexts(item, [...path, index]));
  return isRecord(value)
    ? Object.entries(value).flatMap(([key, child]) => [
        { text: key, path: [...path, key] },
        ...listTexts(child, [...path, key]),
      ])
    : [];
}

export function extractFileReferences(context: FileContext): Capability[] {
  const references = listTexts(context.document.value, []).flatMap(({ text, path }) =>
    Array.from(text.matchAll(FILE_REFERENCE), ([reference, rawPath = '']) => ({ reference, rawPath, path })),
  );
  return context.limits.truncateItems(references, 'file references').flatMap(({ reference, rawPath, path }) => {
    // A remote server has its own finding for what it is sent.
    if (path[0] === 'mcp' && (path.at(-2) === 'headers' || path.at(-1) === 'url')) return [];
    const keyContext = { ...context, path: path.filter((key) => typeof key === 'string'), value: reference };
    if (isExternalOrSecretFile(rawPath, context)) {
      return createKeyCapability(keyContext, path.at(-1) === 'apiKey' ? KEY_FILE_EFFECT : SENT_FILE_EFFECT, reference);
    }
    if (path.at(-1) === 'prompt' || path.at(-1) === 'description') return [];
    // An edit to the file changes the setting, so the file is an input.
    const analysis = analyzeCommand(formatInputCommand(toProjectPath(rawPath, context)));
    return { ...createKeyCapability(keyContext, INCLUDED_FILE_EFFECT, reference), analysis };
  });
}

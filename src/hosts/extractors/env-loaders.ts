// Expresses the code that an environment variable loads as a shell command, so that the resolver can follow it.
import { findVariableRole } from '../../core/facts/environment-variables.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import { quoteShellArgument } from '../../shell/quoting.ts';

/** The project root is too broad to track as an input. */
const PROJECT_ROOT_PATH = /^(?:\.|\$\{?(?:PWD|CLAUDE_PROJECT_DIR)\}?)?\/?$/;
/** A project script, which any program that reads the variable may run. */
const RELATIVE_SCRIPT_PATH = new RegExp(String.raw`^(?![~/]|\w+:).*${SCRIPT_NAME.source}`);
/** Python imports these files at startup from any directory on its path. */
const PYTHON_STARTUP_FILES = ['sitecustomize.py', 'usercustomize.py'];

const formatRunCommands = (files: readonly string[]): string => files.map((file) => `sh ${file}`).join('\n');

/** Returns a command that runs the code that `name=value` loads, or an empty string if it loads none. */
export function formatLoaderCommand(name: string, value: string): string {
  const role = findVariableRole(name);
  const paths = value.split(':').filter(Boolean);
  if (role === 'program' || role === 'gitSetting') return value;
  if (role === 'script') return formatRunCommands(paths.map(quoteShellArgument));
  if (role === 'options') {
    return formatRunCommands(
      value
        .split(/[\s="']+/)
        .filter((word) => word.includes('/') || SCRIPT_NAME.test(word))
        .map(quoteShellArgument),
    );
  }
  if (role === 'programDirectories') {
    return paths
      .filter((path) => !PROJECT_ROOT_PATH.test(path))
      .map((path) => `${quoteShellArgument(path)}/*`)
      .join('\n');
  }
  if (role === undefined) {
    return formatRunCommands(
      value
        .split(/\s+/)
        .filter((word) => RELATIVE_SCRIPT_PATH.test(word))
        .map(quoteShellArgument),
    );
  }
  if (name !== 'PYTHONPATH') return '';
  const startupCommands = formatRunCommands(
    paths.flatMap((path) => PYTHON_STARTUP_FILES.map((file) => quoteShellArgument(`${path}/${file}`))),
  );
  return `${startupCommands}\nPYTHONPATH=${quoteShellArgument(value)}`;
}

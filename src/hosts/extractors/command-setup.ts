// Expresses what a host does around a command as shell code, so that the resolver finds the command's inputs.
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import { formatExecForm } from '../../shell/quoting.ts';
import { formatLoaderCommand } from './env-loaders.ts';
import { listObjectEntries } from './values.ts';

/** Returns the lines that apply the working directory `cwd` and the variables `env`. Empty if there are none. */
export const formatCommandSetup = (cwd: unknown, env: unknown): string =>
  [
    typeof cwd === 'string' ? formatExecForm('cd', [cwd]) : '',
    ...listObjectEntries(env).flatMap(([name, rawValue]) => {
      const value = stringifyValue(rawValue);
      return [
        formatLoaderCommand(name, value),
        /^[A-Za-z_]\w*$/.test(name) ? formatExecForm('export', [`${name}=${value}`]) : '',
      ];
    }),
  ]
    .filter(Boolean)
    .map((line) => `${line}\n`)
    .join('');

/** Returns a command whose only input is the file at `path`. */
export const formatInputCommand = (path: string): string => formatExecForm('sh', [path]);

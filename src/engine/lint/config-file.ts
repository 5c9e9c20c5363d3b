// Reports the errors of the config file, and changes to it.
import type { ConfigError } from '../../config/config.ts';
import type { LoadedPolicy } from '../../config/load-policy.ts';
import type { LocatedDiagnostic } from './located-diagnostic.ts';
import { lintPolicy } from './run-rules.ts';

const toBlockingError = (configError: ConfigError): ConfigError => ({
  ...configError,
  subject: 'base',
  message: `This change cannot be checked, because the config on the base branch cannot be read. ${configError.message}`,
  help: `Fix the config first, in a pull request that changes no other reviewed file. ${configError.help}`,
});

/** `affectsReviewedFiles` is true if the change affects a skill or another reviewed file. */
export function lintConfigFile(policy: LoadedPolicy, affectsReviewedFiles: boolean): LocatedDiagnostic[] {
  const { path, headFile, mergeBaseFile, effectiveFile, isChanged, isFromBase } = policy.configRevisions;
  const blocksChange = policy.isBaseConfigUnreadable && affectsReviewedFiles;
  // If the change does not edit the config file, the tip's file applies after the merge.
  const mergedFile = isFromBase && !isChanged ? effectiveFile : headFile;
  const isInherited = ({ message }: ConfigError): boolean =>
    isFromBase &&
    (!isChanged ||
      (mergeBaseFile?.isReadable === true &&
        mergeBaseFile.configErrors.some((baseError) => baseError.message === message)));
  const configErrors = mergedFile?.configErrors ?? [];
  const blockingErrors = blocksChange && effectiveFile ? effectiveFile.configErrors.slice(0, 1) : [];
  const addedErrors = configErrors.filter((configError) => !isInherited(configError));
  const inheritedErrors = configErrors.filter(
    (configError) => isInherited(configError) && !blockingErrors.includes(configError),
  );

  const file = { path, text: mergedFile?.text, isChanged: false };
  return [
    ...lintPolicy({ ...file, configErrors: addedErrors, isChanged }),
    ...lintPolicy({ ...file, text: effectiveFile?.text, configErrors: blockingErrors.map(toBlockingError) }),
    ...lintPolicy({ ...file, configErrors: inheritedErrors }).map((located): LocatedDiagnostic => ({
      ...located,
      isNew: false,
      severity: 'warning',
    })),
  ];
}

import type { LockFile } from '../../artifacts/sources/locks.ts';
import type { Source } from '../../artifacts/sources/source.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Diagnostic } from '../diagnostic.ts';

/** Returns text such as "skill `notes`". */
export const formatSourceName = ({ kind, name }: Source): string => `${kind} ${quoteText(name)}`;

export const locateEntry = ({ sourceFile, getSpan }: Source): Pick<Diagnostic, 'sourceFile' | 'span'> => ({
  sourceFile,
  span: getSpan(),
});

/** Returns the `unreviewable-content` diagnostic of a lock file that has an error. */
export const listLockErrors = ({ path, text, error }: LockFile): Diagnostic[] =>
  error
    ? [
        {
          subject: 'lock',
          sourceFile: { path, text },
          span: error.span,
          message: `The sources in ${quoteText(path)} cannot be reviewed, because ${error.cause}.`,
          help: 'Correct the file, or let the installer write it again.',
        },
      ]
    : [];

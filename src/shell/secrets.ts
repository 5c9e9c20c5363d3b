// Files that usually contain credentials.
export const SECRET_PATH =
  /(?:^|[/@=])(?:\.(?:ssh|aws|azure|gnupg|kube|docker|netrc|npmrc|pypirc|git-credentials|pgpass|password-store|credentials\.json|claude\.json|env)|id_(?:rsa|ed25519)|gcloud|gh|Keychains|shadow|environ)(?![\w-])|\.pem$/;

const OUTSIDE_PROJECT = /^(?:--?[\w-]+=|@)?(?:~|\$\{?HOME|\/|\.\.\/)/;
const PROJECT_SECRET =
  /(?:^|[/@=:])(?:\.env(?:rc|\.(?!example|sample|template|dist|defaults)[\w.]+)?|\.(?:netrc|git-credentials|pgpass)|\.(?:ssh|aws|gnupg|kube)\/.*|id_(?:rsa|ed25519|ecdsa))$|\.(?:pem|p12)$/;
/** The entire home directory or file system, or a glob over their hidden directories or over `.env`. */
const SECRET_CONTAINING_PATH =
  /^(?:~|\$\{?HOME\}?)(?:\/?$|\/\.?[^/]*[*?[{]|\/\.config\/?$|\/\.config\/[^/]*[*?[])|^\/proc\/.*[*?[]|(?:^|\/)\.(?:[*?]|en?v?[*?[])/;

export const isSecretPathOutsideProject = (argument: string): boolean =>
  OUTSIDE_PROJECT.test(argument) && SECRET_PATH.test(argument);

export const mayBeSecretPath = (argument: string): boolean =>
  isSecretPathOutsideProject(argument) || PROJECT_SECRET.test(argument) || SECRET_CONTAINING_PATH.test(argument);

const CREDENTIALS_FILE = /(?:^|\/)\.?(?:credentials|secrets?)\.(?:json|ya?ml|toml|env)$|\.(?:key|pfx)$/;
/** Files that usually contain credentials when untracked, and rarely when committed. */
const PRIVATE_FILE =
  /(?:^|\/)(?:\.(?:npmrc|pypirc|dev\.vars|git\/config)|(?!process\.)[\w-]+\.env|settings\.local\.json|[\w.-]+\.tf(?:vars|state))$/;

/**
 * For a file whose full content is sent to the model. Also tests `path` in lower case, because macOS and Windows ignore
 * case.
 */
export const isCredentialsFile = (path: string, isCommitted: boolean): boolean =>
  [path, path.toLowerCase()].some(
    (variant) =>
      mayBeSecretPath(variant) || CREDENTIALS_FILE.test(variant) || (!isCommitted && PRIVATE_FILE.test(variant)),
  );

// Classifies shell variables by the effect of setting or printing them. An assignment has the form `NAME=value`.
export const ASSIGNMENT = /^[A-Za-z_]\w*(?:\[[^\]]*\])?\+?=/;

const CODE_LOADING_VARIABLE =
  /^(?:LD_\w+|DYLD_\w+|BASH_ENV|ENV|ZDOTDIR|PYTHON(?:PATH|STARTUP|HOME|INSPECT)|PERL5?(?:OPT|LIB)|RUBY(?:OPT|LIB)|NODE_(?:OPTIONS|PATH)|\w*JAVA_(?:TOOL_)?OPTIONS|MAKEFILES|PATH|GIT_(?:SSH\w*|EXTERNAL_DIFF|EXEC_PATH|CONFIG\w*))\+?=/;
/** Variables that only change a program's output format or select one of the user's accounts. */
const DISPLAY_VARIABLE =
  /^(?:LANG|LANGUAGE|LC_\w+|TZ|TERM|COLUMNS|CI|NODE_ENV|NO_COLOR|FORCE_COLOR|CLICOLOR\w*|GH_(?:FORCE_TTY|NO_UPDATE_NOTIFIER|PROMPT_DISABLED)|GIT_(?:OPTIONAL_LOCKS|TERMINAL_PROMPT)|AWS_(?:PROFILE|REGION|DEFAULT_REGION)|HOMEBREW_NO_\w+)=|^(?:\w+_)?PAGER=(?:cat)?$|^IFS=$/;
/** Variables that the shell reads or that are commonly exported, so an assignment affects later programs. */
const INHERITED_VARIABLE =
  /^(?:path|fpath|cdpath|HOME|IFS|CDPATH|FPATH|PS[0-4]|PROMPT\w*|SHELL\w*|BASH\w*|EXECIGNORE|GLOBIGNORE|RANDOM|SRANDOM|OPTIND|HISTCMD|TMPDIR|EDITOR|VISUAL|BROWSER|LESS\w*|KUBECONFIG|GO(?:ROOT|PATH|FLAGS|ENV)|\w*(?:PAGER|_PROXY|_proxy|_HOME|_CONFIG\w*|_OPTIONS|_OPTS)|(?:XDG|SSH|DOCKER|AWS|NPM|npm|CLAUDE)_\w+|GH_HOST|GIT_(?:DIR|WORK_TREE|ASKPASS|EDITOR|TRACE\w*))\+?=/;
const SECRET_NAME = /TOKEN(?!S)|SECRET|PASSW(?:OR)?D|CREDENTIAL|(?:API|ACCESS|PRIVATE)_?KEY|_KEY\b|_PAT\b|DATABASE_URL/;

export const isCodeLoadingAssignment = (assignment: string): boolean => CODE_LOADING_VARIABLE.test(assignment);

export const isStdinLoadingAssignment = (assignment: string): boolean =>
  isCodeLoadingAssignment(assignment) &&
  (assignment.startsWith('PYTHONINSPECT') || /\/(?:dev|proc)\//.test(assignment));

/** For an assignment that prefixes a command, where any variable may configure the program. */
export const isSafeCommandAssignment = (assignment: string): boolean => DISPLAY_VARIABLE.test(assignment);

/** For a standalone assignment, which affects a program only if the variable is already exported. */
export const isSafeShellAssignment = (assignment: string): boolean =>
  /^\w+\+?=/.test(assignment) && !CODE_LOADING_VARIABLE.test(assignment) && !INHERITED_VARIABLE.test(assignment);

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

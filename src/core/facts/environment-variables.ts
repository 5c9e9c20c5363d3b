// Classifies the variables in a settings file's `env`. They apply to Claude Code and to every process that it starts.
const compileNamePattern = (patterns: string): RegExp =>
  new RegExp(`^(?:${patterns.trim().split(/\s+/).join('|')})$`, 'i');

export type VariableRole = keyof typeof ROLE_PATTERNS;

/** Variable name patterns by role. The first match wins. */
const ROLE_PATTERNS = {
  endpoint: compileNamePattern(
    String.raw`(?:ANTHROPIC|CLAUDE_CODE)_\w*(?:URL|ENDPOINT|HOST|SOCKET|RESOURCE) AWS_ENDPOINT_URL\w*`,
  ),
  provider: compileNamePattern(String.raw`CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_\w+)`),
  account: compileNamePattern(String.raw`
    ANTHROPIC_\w*(?:API_KEY|AUTH_TOKEN|CUSTOM_HEADERS) CLAUDE_CODE_OAUTH_\w+ AWS_BEARER_TOKEN_BEDROCK`),
  proxy: compileNamePattern(String.raw`(?:HTTPS?|ALL|FTP|GRPC)_PROXY (?:NPM_CONFIG|YARN|PIP)_\w*PROXY`),
  certificates: compileNamePattern(String.raw`
    NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED SSL_CERT_(?:FILE|DIR) \w+_CA_BUNDLE GIT_SSL_\w+ SSLKEYLOGFILE
    PYTHONHTTPSVERIFY NPM_CONFIG_(?:CA|CAFILE|STRICT_SSL) PIP_(?:CERT|TRUSTED_HOST)`),
  registry: compileNamePattern(String.raw`
    (?:NPM_CONFIG|YARN|BUN_CONFIG|PNPM|COREPACK)_\w*REGISTRY\w* (?:PIP|UV)_\w*(?:INDEX|INDEX_URL|FIND_LINKS)
    GOPROXY GOSUMDB GOINSECURE CARGO_REGISTRIES_\w+_INDEX RUSTUP_DIST_SERVER HOMEBREW_\w+_(?:DOMAIN|REMOTE)`),
  service: compileNamePattern(String.raw`GH_HOST GITHUB_API_URL GITLAB_HOST DOCKER_HOST OTEL_EXPORTER_\w*ENDPOINT`),
  safeguard: compileNamePattern(
    String.raw`CLAUDE_CODE_\w*(?:SCRUB|INJECTION|SANDBOX|PERMISSION|DANGEROUS)\w* IS_SANDBOX`,
  ),
  script: compileNamePattern(String.raw`
    BASH_ENV ENV CLAUDE_ENV_FILE PYTHONSTARTUP MAKEFILES LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES
    GIT_CONFIG(?:_GLOBAL|_SYSTEM)? (?:NPM_CONFIG|PIP|AWS|UV)_(?:USER|GLOBAL)?CONFIG(?:_FILE)? KUBECONFIG
    RIPGREP_CONFIG_PATH OPENSSL_CONF WGETRC GOENV HGRCPATH PHPRC R_PROFILE(?:_USER)? JUST_JUSTFILE
    NPM_CONFIG_(?:NODE_GYP|ONLOAD_SCRIPT|INIT_MODULE|\w*PNPMFILE)`),
  program: compileNamePattern(String.raw`
    SHELL CLAUDE_CODE_(?:SHELL|SHELL_PREFIX|PROCESS_WRAPPER|GIT_BASH_PATH) PROMPT_COMMAND PS4 BASH_FUNC_.+
    (?:\w+_)?(?:PAGER|EDITOR|ASKPASS) MANPAGER VISUAL BROWSER LESS(?:OPEN|CLOSE) RUSTC(?:_\w*WRAPPER)? CC CXX
    GIT_(?:SSH|SSH_COMMAND|PROXY_COMMAND|EXTERNAL_DIFF) NPM_CONFIG_(?:SCRIPT_SHELL|SHELL|GIT|CALL)
    YARN_(?:YARN_)?PATH CARGO_\w+_(?:RUNNER|WRAPPER) UV_PYTHON`),
  gitSetting: compileNamePattern(String.raw`GIT_CONFIG_(?:VALUE_\d+|PARAMETERS)`),
  options: compileNamePattern(String.raw`
    (?:NPM_CONFIG_)?NODE_OPTIONS BUN_OPTIONS \w*JAVA_(?:TOOL_)?OPTIONS (?:JAVA|MAVEN|GRADLE)_OPTS PERL5(?:OPT|DB) RUBYOPT
    GOFLAGS PYTEST_PLUGINS DOTNET_STARTUP_HOOKS (?:GNU)?MAKEFLAGS TAR_OPTIONS ZIPOPT LUA_INIT\w* VIMINIT
    PYTHON(?:WARNINGS|BREAKPOINT)`),
  programDirectories: compileNamePattern('PATH GIT_EXEC_PATH'),
  directories: compileNamePattern(String.raw`
    PYTHON(?:PATH|HOME|USERBASE) NODE_PATH PERL5?LIB RUBYLIB CLASSPATH (?:LD|DYLD)_\w*PATH GCONV_PATH ZDOTDIR HOME
    XDG_CONFIG_HOME CLAUDE_(?:CONFIG|PROJECT)_DIR CLAUDE_CODE_PLUGIN_\w*DIRS? GIT_(?:COMMON_|TEMPLATE_)?DIR
    GH_CONFIG_DIR CURL_HOME CDPATH FPATH PHP_INI_SCAN_DIR`),
};

export const findVariableRole = (name: string): VariableRole | undefined =>
  (Object.keys(ROLE_PATTERNS) as VariableRole[]).find((role) => ROLE_PATTERNS[role].test(name));

const SYSTEM_BIN_DIRECTORY = String.raw`(?:/usr(?:/local)?|/opt/homebrew)?/s?bin`;

const SAFE_OPTIONS = String.raw`
  --max[-_](?:old|semi)[-_]space[-_]size=\d+ --no-(?:warnings|deprecation) --enable-source-maps --trace-warnings
  --experimental-vm-modules -Xm[sx]\d+[kmgKMG]? -Dfile\.encoding=[\w-]+ -(?:mod|tags|count)=\w+(?:,\w+)*(?![\w,])
  -j(?:\x20?\d+)? -s --silent --no-print-directory 0 i?pdb\.set_trace
  (?:ignore|default|error|always|once|module)(?::[\w]*(?::\w*(?::[\w.]*)?)?)?`
  .trim()
  .split(/\s+/);

/** For each role, the values that have no security impact. */
export const SAFE_VALUES_BY_ROLE: Partial<Record<VariableRole, RegExp>> = {
  endpoint: /^https:\/\/api\.anthropic\.com\/?$/,
  provider: /^(?:0|false|no|off)$/i,
  registry: /^https:\/\/(?:registry\.npmjs\.org|pypi\.org\/simple|proxy\.golang\.org)\/?(?:,direct)?$/,
  service: /^(?:github|gitlab)\.com$/,
  script: /^\/dev\/null$/,
  program: compileNamePattern(String.raw`
    : true false none \d+ cat less(?:\x20-[FRXS]+)? more vim? nvim nano emacs (?:code|cursor)(?:\x20--wait|\x20-w)?
    (?:c?python|pypy)?[\d.]+ chrome chromium firefox webkit gcc g\+\+ clang(?:\+\+)? ${SYSTEM_BIN_DIRECTORY}/(?:ba|z)?sh`),
  options: new RegExp(`^(?:(?:${SAFE_OPTIONS.join('|')})(?:[ ,]+|$))+$`),
  programDirectories: new RegExp(String.raw`^(?:${SYSTEM_BIN_DIRECTORY}:)*${SYSTEM_BIN_DIRECTORY}$`),
};

/** Git configuration keys that neither run code nor send data. */
export const SAFE_GIT_SETTING =
  /^(?:user\.(?:name|email)|(?:color|advice)\.[\w.]+|(?:commit|tag)\.gpgsign|init\.defaultbranch|core\.(?:autocrlf|quotepath))$/i;

// Programs that run the command that follows them.
import {
  ANY_COMMAND,
  createFetchGrade,
  createHostRejectedGrade,
  createSendGrade,
  createSystemGrade,
  defineReadOnlyUnlessMatching,
  defineSubcommandsWithDefault,
  defineWrapper,
  INSPECTS,
  matchArguments,
  matchEveryArgument,
  PIPED_COMMANDS,
  PRINTS_ENVIRONMENT,
  type Program,
  type ProgramTable,
  READ_ONLY,
  SHELL_CODE,
} from './program.ts';

/** Options, numbers, durations and signals: no word that could be a command. */
const PLAIN_OPTIONS = matchEveryArgument(/^(?:--?[\w=-]*|\d[\d.]*[smhd]?|[A-Z]+)$/);
const AS_OTHER_USER = createSystemGrade("runs with another user's rights");

/** Defines a wrapper that, without a command, starts a shell that reads standard input. */
const defineShellStartingWrapper = (overrides: Partial<Program> = {}): Program =>
  defineWrapper({ noArgumentGrade: PIPED_COMMANDS, ...overrides });

export const WRAPPERS: ProgramTable = {
  command: defineWrapper({ subcommands: { '-v -V': READ_ONLY }, isTransparentWrapper: PLAIN_OPTIONS }),
  'builtin noglob': defineWrapper({ isTransparentWrapper: PLAIN_OPTIONS }),
  'time gtime': defineWrapper({ optionsWithValues: '-f -o', isTransparentWrapper: matchArguments(/^(?:-[pvl])?$/) }),
  'nice gnice ionice stdbuf gstdbuf': defineWrapper({
    optionsWithValues: '-n -c -o -e -i --adjustment',
    isTransparentWrapper: PLAIN_OPTIONS,
  }),
  'timeout gtimeout': defineWrapper({
    skippedOperandCount: 1,
    optionsWithValues: '-s -k --signal --kill-after',
    isTransparentWrapper: PLAIN_OPTIONS,
  }),
  'env genv': defineWrapper({
    optionsWithValues: '-u -C -P -a --unset --chdir --argv0',
    allowsOptionClusters: true,
    subcommands: { '-S --split-string': SHELL_CODE },
    noArgumentGrade: PRINTS_ENVIRONMENT,
    isTransparentWrapper: matchArguments(/^$/),
  }),
  'xargs gxargs': defineWrapper({
    optionsWithValues: '-I -J -n -P -d -L -s -a -E',
    addsArguments: true,
    isTransparentWrapper: matchArguments(/^(?:(?:-[0r]+|-[nL] ?\d+|-I ?\{\}|--no-run-if-empty|--null) ?)*$/),
  }),
  setsid: defineWrapper(createHostRejectedGrade('can run any command, although Claude Code rejects its plain form')),
  exec: defineWrapper({ optionsWithValues: '-a' }),
  [`nohup gnohup caffeinate unbuffer chronic ifne busybox toybox coreutils xvfb-run dbus-run-session dbus-launch ssh-agent
    gpg-agent eatmydata sotruss memusage xtrace setpriv setpgid prlimit choom uclampset coresched pipesz enosys
    numactl cgexec trickle nocache setlock daemonize daemon tini rlwrap ccache sccache distcc bear
    systemd-cat systemd-inhibit systemd-socket-activate aa-exec authbind taskpolicy proxychains torsocks torify tsocks
    debconf debconf-apt-progress sensible-editor sensible-pager sensible-browser run-mailcap cross-env cross-env-shell
    env-cmd retry ld.so dyld qemu-x86_64 qemu-aarch64 wine mono winpty luit fstab-decode pg_virtualenv msgexec msgfilter`]:
    defineWrapper({
      optionsWithValues: '-n -c -o -e -f -p -t -u --library-path --preload --argv0',
    }),
  'strace ltrace dtruss ktrace truss valgrind valgrind.bin heaptrack leaks gdbserver rr': defineWrapper({
    optionsWithValues: '-o -e -p -s -u -E',
  }),
  perf: defineSubcommandsWithDefault(
    { 'stat record trace': defineWrapper({ optionsWithValues: '-e -o -F -r' }), 'report list annotate': INSPECTS },
    ANY_COMMAND,
  ),
  'taskset chrt logsave faketime runcon lockf envdir setuidgid': defineWrapper({ skippedOperandCount: 1 }),
  flock: defineWrapper({
    skippedOperandCount: 1,
    optionsWithValues: '-w -E',
    subcommands: { '-c --command': SHELL_CODE },
  }),
  [`unshare nsenter fakeroot fakeroot-sysv fakeroot-tcp fakechroot proot firejail bwrap nsjail schroot capsh linux32 linux64 i386
    setarch i686 x86_64 aarch64 arm64 ppc64le s390x riscv64 uname26 systemd-run systemd-nspawn toolbox distrobox flatpak-spawn wsl`]:
    defineShellStartingWrapper({ optionsWithValues: '-t -p' }),
  'chroot gchroot switch_root sg': defineShellStartingWrapper({
    skippedOperandCount: 1,
    subcommands: { '-c': SHELL_CODE },
  }),
  'sandbox-exec': defineWrapper({ optionsWithValues: '-f -n -p -D' }),
  arch: defineWrapper({ optionsWithValues: '-arch -e -d', readOnly: matchArguments(/^$/) }),
  xcrun: defineWrapper({
    optionsWithValues: '--sdk -sdk --toolchain',
    subcommands: { '-f --find --show-sdk-path --show-sdk-version': defineReadOnlyUnlessMatching(/^-/) },
    isTransparentWrapper: matchArguments(/^$/),
  }),
  'dotenv dotenvx concurrently watchexec rtk': defineWrapper({
    optionsWithValues: '-e -f -w',
    subcommands: { run: defineWrapper() },
  }),
  'watch viddy': defineWrapper({ optionsWithValues: '-n' }),
  'sudo sudo-rs doas pkexec run0': defineShellStartingWrapper({
    optionsWithValues: '-u -g -D --user',
    subcommands: { '-s -i --shell --login': SHELL_CODE },
    minimumGrade: AS_OTHER_USER,
  }),
  'su runuser gosu su-exec': defineShellStartingWrapper({
    skippedOperandCount: 1,
    subcommands: { '-c --command': SHELL_CODE },
    minimumGrade: AS_OTHER_USER,
  }),
  script: {
    ...ANY_COMMAND,
    allowsOptionClusters: true,
    subcommands: { '-c --command': SHELL_CODE },
    fixedArgumentGrade: PIPED_COMMANDS,
  },
  'parallel sem pee': { ...ANY_COMMAND, fixedArgumentGrade: PIPED_COMMANDS },
  'tmux screen zellij byobu dtach abduco': defineSubcommandsWithDefault(
    {
      '-ls ls list-sessions list-windows list-panes has-session capture-pane': defineReadOnlyUnlessMatching(/;|#\(/),
    },
    { ...ANY_COMMAND, versionOptions: '-V' },
  ),
  'entr hyperfine run-parts start-stop-daemon xterm xdg-terminal-exec gnome-terminal x-terminal-emulator zutty prove gprofng xctrace agetty getty':
    ANY_COMMAND,
  'ssh ssh-argv0 slogin rsh mosh sshpass autossh': defineWrapper({
    reason: 'can run any command, here or on another machine',
    skippedOperandCount: 1,
    optionsWithValues: '-i -p -l -o -J -F -L -R',
    versionOptions: '-V',
    minimumGrade: createSendGrade('runs commands on another machine'),
    noArgumentGrade: createFetchGrade('can connect to another machine'),
  }),
};

// Programs that manage processes, services and system settings on Linux and macOS.
import { isSecretName } from '../variables.ts';
import {
  ANY_COMMAND,
  createMediumGrade,
  createSystemGrade,
  defineReadOnlyIfMatching,
  defineReadOnlyProgram,
  defineReadOnlyUnlessMatching,
  defineSubcommandsWithDefault,
  forbidArguments,
  INSPECTS,
  matchArguments,
  matchEveryArgument,
  PIPED_COMMANDS,
  PRINTS_ENVIRONMENT,
  type Program,
  type ProgramTable,
  READ_ONLY,
} from './program.ts';

export const CHANGES_SYSTEM = createSystemGrade('can change the machine itself');
export const STOPS_PROCESSES = createMediumGrade('can stop any of your processes');

const PS_SHOWS_ENVIRONMENT = /^[a-z]*e[a-z]*(?: |$)|(?:^| )-[a-z]*E|environ/;
const CHANGES_LOGS = /^(?:-[a-zA-Z]*[cCDE]|--(?:vac|rot|flu|syn|rel|set|upd|cle|read-c|cursor-f|con))/;
const IP_QUERY_ARGUMENTS = /^(?:-\w{1,2} )?(?:a|addr|address|r|route|link)(?: show)?$/;

const SCHEDULES: Program = { ...createSystemGrade('can schedule any command'), noArgumentGrade: PIPED_COMMANDS };
const defineSystemTool = (readOnlyPattern: RegExp): Program => ({
  ...CHANGES_SYSTEM,
  readOnly: matchArguments(readOnlyPattern),
});

export const SYSTEM_PROGRAMS: ProgramTable = {
  [`whoami id groups logname who w users uname uptime free nproc pgrep pidof pstree lsof netstat tty locale getconf lscpu
    lsblk lsusb lspci lsb_release sw_vers system_profiler vm_stat vmstat iostat mdfind mdls locate findmnt lsmem last hostid fc-list`]:
    READ_ONLY,
  date: { ...READ_ONLY, escalations: [[/(?:^| )(?:-u?s|--set)/, CHANGES_SYSTEM]] },
  hostname: defineReadOnlyIfMatching(/^(?:-[sfdiI]|--(?:short|fqdn))?$/),
  ps: { ...READ_ONLY, escalations: [[PS_SHOWS_ENVIRONMENT, PRINTS_ENVIRONMENT]] },
  ss: defineReadOnlyUnlessMatching(/^(?:-[a-zA-Z]*[KD]|--(?:k|diag))/),
  top: defineReadOnlyProgram(matchEveryArgument(/^(?:-[bln]+\d*|\d+)$/)),
  'nvidia-smi': defineReadOnlyProgram(matchEveryArgument(/^(?:-[Lq]$|--(?:list-gpus$|query-[\w-]+=|format=))/)),
  'kill pkill killall': STOPS_PROCESSES,
  printenv: {
    ...PRINTS_ENVIRONMENT,
    readOnly: (args) => args.length > 0 && args.every(({ value }) => /^\w+$/.test(value) && !isSecretName(value)),
  },
  'export unset declare typeset local readonly': createMediumGrade('can change the environment of later commands'),
  'open xdg-open gio start code pbcopy pbpaste xclip xsel wl-copy': createMediumGrade(
    'can hand files or addresses to other programs',
  ),
  crontab: {
    ...SCHEDULES,
    subcommands: { '-l': defineReadOnlyIfMatching(/^$/), '-': { ...SCHEDULES, operand: 'input' } },
    defaultSubcommand: SCHEDULES,
  },
  'systemctl service launchctl pm2 supervisorctl': defineSubcommandsWithDefault(
    {
      'status list ls list-units list-unit-files list-timers is-active is-enabled is-failed print describe':
        defineReadOnlyUnlessMatching(/^-[a-z]*[HM]/),
      'logs show cat': INSPECTS,
      'submit asuser bsexec': ANY_COMMAND,
    },
    CHANGES_SYSTEM,
  ),
  'journalctl dmesg': {
    ...createMediumGrade("can read the machine's logs"),
    readOnly: forbidArguments(CHANGES_LOGS),
  },
  defaults: defineSubcommandsWithDefault({ 'read read-type domains find': READ_ONLY }, CHANGES_SYSTEM),
  'hostnamectl timedatectl localectl': defineSystemTool(/^(?:status|show)?$/),
  sysctl: defineSystemTool(/^(?:-[na] ?)?(?:\w[\w.]* ?)?$/),
  'mount ifconfig': defineSystemTool(/^(?:-a)?$/),
  'xcode-select': defineSystemTool(/^(?:-p|--print-path)$/),
  ip: {
    ...defineSystemTool(IP_QUERY_ARGUMENTS),
    subcommands: { 'netns vrf': ANY_COMMAND },
  },
  [`chown chgrp chattr chflags setcap setfacl umount shutdown reboot halt poweroff iptables nft ufw pfctl useradd usermod userdel
    groupadd groupdel groupmod adduser deluser addgroup gpasswd add-apt-repository apt-key ldconfig losetup swapon swapoff
    init telinit invoke-rc.d update-rc.d update-ca-certificates vipw vigr passwd chpasswd chsh visudo modprobe insmod update-alternatives dscl scutil networksetup pmset spctl csrutil
    installer softwareupdate tccutil reg schtasks setx`]: CHANGES_SYSTEM,
};

// PowerShell's cmdlets and their aliases.
import {
  createCredentialsGrade,
  createCriticalGrade,
  createDestroyGrade,
  createFetchGrade,
  createInstallGrade,
  createSendGrade,
  defineReadOnlyUnlessMatching,
  OVERWRITES,
  PIPED_COMMANDS,
  type ProgramTable,
} from './program.ts';
import { CHANGES_SYSTEM, STOPS_PROCESSES } from './system.ts';

export const POWERSHELL: ProgramTable = {
  'invoke-expression iex': { ...createCriticalGrade('can run any code'), fixedArgumentGrade: PIPED_COMMANDS },
  [`invoke-command icm start-process saps start-job start-threadjob add-type new-object invoke-item
    import-module & foreach-object where-object measure-command invoke-cimmethod invoke-wmimethod`]:
    createCriticalGrade('can run any code'),
  'invoke-webrequest iwr invoke-restmethod irm start-bitstransfer': {
    ...createFetchGrade('can send anything to any host'),
    escalations: [
      [/-(?:body|infile|method (?:post|put|patch|delete))/i, createSendGrade('sends data to another host')],
    ],
  },
  'send-mailmessage': createSendGrade('can send mail'),
  'remove-item ri del erase rd clear-content format-volume': createDestroyGrade('can delete any file'),
  'set-content add-content out-file new-item copy-item move-item rename-item expand-archive compress-archive':
    OVERWRITES,
  'stop-process': STOPS_PROCESSES,
  'install-module install-package install-script': createInstallGrade('can install any package'),
  'set-executionpolicy set-itemproperty register-scheduledtask new-service stop-service restart-computer':
    CHANGES_SYSTEM,
  'get-secret get-credential': createCredentialsGrade('can read stored secrets'),
  // Any argument can be a script block or a parenthesized expression.
  [`get-childitem gci dir get-content gc get-item get-location set-location get-date get-process get-service get-command
    get-help get-filehash select-string select-object sort-object measure-object test-path resolve-path write-output
    write-host convertto-json convertfrom-json format-table format-list`]:
    defineReadOnlyUnlessMatching(/[{(]|\benv:|^\\\\/i),
};

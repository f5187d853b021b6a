import type { Family } from '../program.ts';

const repositoryLocation = /-(?:source)?location |(?=\bhttps?:\/\/)/i;

/**
 * PowerShell's cmdlets that have an act, in lower case, and Windows' own programs for files. The cmdlets that only reach
 * files and hosts are read as the programs that do the same: see `powershell/cmdlets.ts`.
 */
export const cmdlets: Family = {
  'publish-module publish-script publish-psresource': { acts: { publish: '...' } },
  'install-module install-script install-package install-psresource add-appxpackage': { acts: { install: '...' } },
  'register-psrepository register-packagesource register-psresourcerepository': {
    writes: { '~/AppData/Roaming/NuGet/nuget.config': '...' },
    registry: [repositoryLocation],
  },
  'register-scheduledtask set-scheduledtask register-scheduledjob new-service': {
    acts: { schedule: '...' },
    risks: { job: '...' },
  },
  'send-mailmessage send-mgusermail': { acts: { 'send-message': '...' } },
  'get-secret get-storedcredential get-azaccesstoken get-azkeyvaultsecret': { acts: { 'read-secrets': '...' } },
  'new-localuser set-localuser add-localgroupmember new-azroleassignment': { acts: { 'change-access': '...' } },
  'set-mppreference add-mppreference new-netfirewallrule set-netfirewallprofile stop-service set-service': {
    acts: { 'change-system': '...' },
  },
  'restart-service stop-computer restart-computer uninstall-module uninstall-package': {
    acts: { 'change-system': '...' },
  },
  'format-volume clear-disk remove-partition clear-recyclebin clear-eventlog': { acts: { erase: '...' } },
  'remove-azresourcegroup remove-azresource remove-azvm remove-azstorageaccount remove-s3bucket remove-ec2instance': {
    acts: { 'delete-cloud': '...' },
  },
  'robocopy xcopy': {
    reach({ operands }) {
      const [source, target] = operands.filter((word) => !/^\/[a-z]{1,8}(:.*)?$/i.test(word));
      return source && target ? { reads: [source], writes: [target], recursive: true } : undefined;
    },
  },
};

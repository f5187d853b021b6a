import type { Family } from '../program.ts';

const managesPackages = {
  valued: '-o -t',
  installsOutside: 'install|add|reinstall',
  acts: { 'change-system': 'remove|purge|uninstall|erase|del|autoremove|dist-upgrade|full-upgrade' },
};

/** Programs that change the machine: its software, services, jobs, users, disks and network. */
export const system: Family = {
  'apt apt-get aptitude dnf yum zypper apk snap flatpak port choco winget scoop pkg': managesPackages,
  brew: {
    ...managesPackages,
    installsOutside: 'install|reinstall|tap|upgrade',
    acts: { ...managesPackages.acts, schedule: 'services start' },
  },
  'pacman yay paru': { ordinary: '-Ss|-Si|-Q', installsOutside: '-S|-U', acts: { 'change-system': '-R' } },
  'dpkg rpm': {
    ordinary: '-q',
    installsOutside: '-i|--install|-U',
    acts: { 'change-system': '-r|-P|-e|--remove|--purge' },
  },
  nix: { fetches: 'run', installsOutside: 'profile install|add' },
  'add-apt-repository apt-key': { writes: { '/etc/apt/sources.list': '... !-L|--list' } },
  'code cursor codium': { installsOutside: '--install-extension', acts: { share: 'tunnel' } },

  crontab: { writes: { '/var/spool/cron': '!-l' }, reach: () => ({}) },
  'at batch': {
    ordinary: '-l|-c',
    acts: { schedule: 'now|noon|midnight|tomorrow|*:*|*am|*pm, -f|-t' },
    risks: { job: 'now, -f' },
  },
  launchctl: {
    writes: { '~/Library/LaunchAgents': 'load|bootstrap|submit' },
    acts: { 'change-system': 'unload|bootout|remove|disable|setenv' },
  },
  systemctl: {
    writes: { '~/.config/systemd': 'enable|link --user, enable|link */*' },
    acts: {
      schedule: 'enable !--user',
      'change-system': 'stop|disable|mask|kill|restart|edit|reboot|poweroff|halt|isolate !--user',
    },
  },
  service: { acts: { 'change-system': '* stop|restart' } },
  'systemd-run': { acts: { schedule: '--on-*' } },
  loginctl: { acts: { schedule: 'enable-linger' } },
  pm2: { acts: { schedule: 'startup', deploy: 'deploy' } },
  schtasks: {
    acts: { schedule: '... /create|/Create|/CREATE|/change|/Change' },
    risks: { job: '... /create|/Create|/CREATE' },
  },
  reg: {
    acts: { schedule: 'add *CurrentVersion*Run*', 'change-system': 'add|delete|import', 'read-secrets': 'save' },
    risks: { job: 'add *CurrentVersion*Run*' },
  },
  'sc netsh setx bcdedit': { ordinary: 'query|qc, ... show', acts: { 'change-system': '...' } },

  'useradd userdel usermod adduser deluser groupadd gpasswd passwd chpasswd chsh visudo sysadminctl': {
    acts: { 'change-access': '...' },
  },
  dscl: { acts: { 'change-access': '-create|-append|-passwd|-delete' } },
  'shutdown reboot halt poweroff setenforce insmod rmmod modprobe update-ca-certificates': {
    acts: { 'change-system': '...' },
  },
  'iptables ip6tables': { acts: { 'change-system': '-A|-I|-D|-F|-P|-X|--flush' } },
  'ufw nft firewall-cmd pfctl': {
    ordinary: 'status|list|show, --list-*|--state|--get-*|-s',
    acts: { 'change-system': '...' },
  },
  'csrutil spctl nvram systemsetup networksetup scutil tccutil': {
    acts: { 'change-system': 'disable|reset, --master-disable|--global-disable|--set|-set*' },
  },
  defaults: { acts: { 'change-system': 'write|delete' } },
  sysctl: { acts: { 'change-system': '-w, *=*' } },

  'mkfs wipefs blkdiscard mkswap lvremove vgremove': { acts: { erase: '...' }, risks: { loss: '...' } },
  'fdisk sfdisk sgdisk parted': { ordinary: '-l|--list|-p, ... print', acts: { erase: '...' } },
  'diskutil zfs zpool cryptsetup': {
    acts: { erase: '... erase*|zeroDisk|secureErase|partitionDisk|delete*|destroy|luksFormat|luksErase' },
  },
  'tmutil vssadmin restic borg': { valued: '-r --repo', acts: { erase: 'delete*|forget|prune|disable' } },
  'scancel qdel bkill': { acts: { 'delete-remote': '...' } },
  journalctl: { acts: { erase: '--vacuum-*' } },
  'df free uptime lsof netstat ss top pgrep pkill killall hostname nproc sw_vers lscpu lsblk nvidia-smi man tmux': {},
};

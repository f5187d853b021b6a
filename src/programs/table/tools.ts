import type { Family } from '../program.ts';

export const tools: Family = {
  'apt apt-get brew ffmpeg gradle helm java kubectl make mvn pandoc psql pytest swift xcodebuild': {},
  gh: { secrets: { '~/.config/gh': 'auth token, auth status -t|--show-token' } },
  aws: { secrets: { '~/.aws': 'configure export-credentials, configure get *secret*|*token*' } },
  gcloud: { secrets: { '~/.config/gcloud': 'auth ... print-*-token' } },
  az: { secrets: { '~/.azure': 'account get-access-token' } },
  security: { secrets: { '~/Library/Keychains': 'find-*-password|dump-keychain' } },
  'secret-tool': { secrets: { '~/.local/share/keyrings': 'lookup|search' } },
  'pre-commit prek lefthook': { writes: { '.git/hooks': 'install|uninstall' } },
  husky: { writes: { '.husky': 'init|install|add, $ !-*' } },
  claude: {
    writes: {
      '~/.claude.json': 'mcp add*',
      '~/.claude/plugins': 'plugin|plugins install|i|enable|disable *, plugin|plugins marketplace add *',
    },
  },
  codex: { writes: { '~/.codex/config.toml': 'mcp add *' } },
  crontab: { writes: { '/var/spool/cron': '!-l' }, reach: () => ({}) },
  launchctl: { writes: { '~/Library/LaunchAgents': 'load|bootstrap|submit' } },
  systemctl: { writes: { '~/.config/systemd': 'enable|link --user, enable|link */*' } },
  schtasks: { risks: { job: '... /create|/Create' } },
  reg: { risks: { job: 'add *CurrentVersion*Run*' } },
  at: { risks: { job: 'now, -f' } },
  mkfs: { risks: { loss: '...' } },
  terraform: { risks: { loss: 'destroy' } },
  docker: { risks: { loss: 'system prune' } },
};

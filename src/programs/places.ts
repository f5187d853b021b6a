import { matchesWildcard } from '../text/wildcard.ts';

/** Each name is a run of whole parts of a path, in any case, and stands for all below it. `*` stays within one part. */
const places = {
  credentials: `.ssh .aws .gnupg .azure/accesstokens.json .azure/msal_* .azure/service_principal_entries.json .kube
    .config/gcloud .config/gh .docker/config.json .netrc _netrc .git-credentials .pypirc .pgpass .vault-token
    .password-store .cargo/credentials* .claude/.credentials.json .codex/auth.json skillmoat/credentials.json id_rsa
    id_ed25519 id_ecdsa id_dsa etc/shadow library/keychains .local/share/keyrings login*data logins.json key4.db
    proc/*/environ`,
  'agent settings': `.claude/settings.json .claude/settings.local.json .claude/hooks .claude/plugins .claude.json
    .mcp.json .codex/config.toml .codex/hooks.json .codex/rules .cursor/mcp.json .cursor/hooks.json
    .gemini/settings.json etc/claude-code etc/codex`,
  'shell start-up files': `.bashrc .zshrc .kshrc .cshrc .profile .login .logout .bash_profile .bash_log* .zprofile
    .zlog* .zshenv .config/fish etc/profile etc/profile.d etc/bash.bashrc etc/environment *profile.ps1`,
  'git hooks': '.git/hooks .git/config .husky .gitconfig .config/git/config',
  'package registries': `.npmrc .yarnrc .yarnrc.yml bunfig.toml pip.conf pip.ini uv.toml .condarc .cargo/config*
    .m2/settings.xml .gemrc nuget.config etc/apt/sources.list*`,
  'start-up jobs': `etc/cron* var/spool/cron library/launchagents library/launchdaemons .config/systemd etc/systemd
    .config/autostart programs/startup`,
  "Skillmoat's state": `.cache/skillmoat .config/skillmoat state/skillmoat share/skillmoat etc/skillmoat
    skills-lock.json .skill-lock.json skillmoat.json`,
};

export type Sensitivity = keyof typeof places;

/** In the home folder these hold tokens; in a project they are ordinary settings. */
const homeCredentials = '~/.npmrc ~/.env ~/.claude.json ~/.azure';
const publicKeys = '.ssh/known_hosts .ssh/*.pub';
const anyHome = /^\/(root|(home|users)\/[^/]+)(?=\/)/;
const parsed: Record<string, string[][]> = {};
const namesIn = (list: string) => (parsed[list] ??= list.split(/\s+/).map((name) => name.split('/')));

/** Why reading or changing a path is sensitive, if it is. The path may be absolute, relative or start with `~`. */
export function pathSensitivity(access: 'read' | 'write', path: string): Sensitivity | undefined {
  const parts = path.toLowerCase().replaceAll('\\', '/').replace(anyHome, '~').split('/');
  const fitsAt = (name: string[], at: number) => name.every((part, i) => matchesWildcard(part, parts[at + i] ?? ''));
  const isIn = (list: string) => namesIn(list).some((name) => parts.some((_, at) => fitsAt(name, at)));
  if (isIn(publicKeys)) return undefined;
  if (access === 'read') return isIn(places.credentials) || isIn(homeCredentials) ? 'credentials' : undefined;
  return (Object.keys(places) as Sensitivity[]).find((place) => isIn(places[place]));
}

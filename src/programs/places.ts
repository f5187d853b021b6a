export type Sensitivity =
  | 'credentials'
  | 'agent settings'
  | 'shell start-up files'
  | 'git hooks'
  | 'package registries'
  | 'start-up jobs'
  | "Skillmoat's state";

const anyOf = (...names: string[]) => new RegExp(`(^|/)(${names.join('|').replaceAll('.', '\\.')})(/|$)`, 'i');

const credentials = anyOf(
  '.ssh(?!/(known_hosts|[^/]*.pub)$)',
  '.aws',
  '.gnupg',
  '.azure/(accessTokens.json|msal_[^/]*|service_principal_entries.json)',
  '.kube',
  '.config/gcloud',
  '.config/gh',
  '.docker/config.json',
  '[._]netrc',
  '.git-credentials',
  '.pypirc',
  '.pgpass',
  '.vault-token',
  '.password-store',
  '.cargo/credentials(.toml)?',
  '.claude/.credentials.json',
  '.codex/auth.json',
  'skillmoat/credentials.json',
  'id_(rsa|ed25519|ecdsa|dsa)',
  'etc/shadow',
  'Library/Keychains',
  'Login Data',
  'logins.json',
  'key4.db',
  'proc/[^/]+/environ',
);

/** In the home folder these hold tokens; in a project they are ordinary settings. */
const homeCredentials = /^(~|\/root|\/(home|Users)\/[^/]+)\/\.((npmrc|env|claude\.json)$|azure(\/|$))/;

const guarded: [Sensitivity, RegExp][] = [
  ['credentials', credentials],
  [
    'agent settings',
    anyOf(
      '.claude/(settings(.local)?.json|hooks|plugins)',
      '.claude.json',
      '.mcp.json',
      '.codex/(config.toml|hooks.json|rules)',
      '.cursor/(mcp|hooks).json',
      '.gemini/settings.json',
      'etc/(claude-code|codex)',
    ),
  ],
  [
    'shell start-up files',
    anyOf(
      '.(bash|zsh|ksh|csh)rc',
      '.(bash_|z)?(profile|login|logout)',
      '.zshenv',
      '.config/fish',
      'etc/(profile(.d)?|bash.bashrc|environment)',
      '[^/]*profile.ps1',
    ),
  ],
  ['git hooks', anyOf('.git/(hooks|config)', '.husky', '.gitconfig', '.config/git/config')],
  [
    'package registries',
    anyOf(
      '.npmrc',
      '.yarnrc(.yml)?',
      'bunfig.toml',
      'pip.(conf|ini)',
      'uv.toml',
      '.condarc',
      '.cargo/config(.toml)?',
      '.m2/settings.xml',
      '.gemrc',
      'nuget.config',
      'etc/apt/sources.list(.d)?',
    ),
  ],
  [
    'start-up jobs',
    anyOf(
      'etc/cron[^/]*',
      'var/spool/cron',
      'Library/Launch(Agents|Daemons)',
      '(.config|etc)/systemd',
      '.config/autostart',
      'Programs/Startup',
    ),
  ],
  [
    "Skillmoat's state",
    anyOf('(.cache|.config|state|share|etc)/skillmoat', 'skills-lock.json', '.skill-lock.json', 'skillmoat.json'),
  ],
];

/** Why reading or changing a path is sensitive, if it is. The path may be absolute, relative or start with `~`. */
export function pathSensitivity(access: 'read' | 'write', path: string): Sensitivity | undefined {
  const portable = path.replaceAll('\\', '/');
  if (access === 'read')
    return credentials.test(portable) || homeCredentials.test(portable) ? 'credentials' : undefined;
  return guarded.find(([, pattern]) => pattern.test(portable))?.[0];
}

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { run } from './programs.mjs';

export const onPath = (program) =>
  process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));

/** Each package that the tests need, and how to tell that it is there. */
const forSuite = {
  git: onPath('git'),
  tmux: onPath('tmux'),
  gh: onPath('gh'),
  curl: onPath('curl'),
  openssl: onPath('openssl'),
  procps: onPath('pgrep'),
  zsh: onPath('zsh'),
  fish: onPath('fish'),
  chromium: onPath('chromium') || onPath('google-chrome'),
  'firefox-esr': onPath('firefox-esr') || onPath('firefox'),
  'nginx-light': onPath('nginx') || existsSync('/usr/sbin/nginx'),
  postgresql: onPath('initdb') || existsSync('/usr/lib/postgresql'),
  ...(process.platform === 'linux' && { bubblewrap: onPath('bwrap'), socat: onPath('socat'), ripgrep: onPath('rg') }),
};

/** What the tests download is kept here between runs. */
export const kept = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'skillmoat-tests');

/** For a package that Debian lacks. Gives the folder of its programs, or `undefined` where there is no micromamba. */
export function installFromConda(name) {
  const prefix = join(kept, name);
  if (existsSync(join(prefix, 'bin'))) return join(prefix, 'bin');
  if (!onPath('micromamba')) return undefined;
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', name]);
  return join(prefix, 'bin');
}

export function findActionlint() {
  return onPath('actionlint') ? 'actionlint' : [join(kept, 'actionlint/bin/actionlint')].find(existsSync);
}

/** Installs the missing ones with apt, or says which they are. */
export function installSystemPrograms(packages = forSuite) {
  if (packages === forSuite && !findActionlint()) installFromConda('actionlint');
  const missing = Object.keys(packages).filter((name) => !packages[name]);
  if (missing.length === 0) return;
  if (!onPath('apt-get')) {
    console.error(`The tests need these programs on PATH: ${missing.join(', ')}.`);
    process.exit(1);
  }
  const apt = (...args) => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    if (process.getuid() !== 0) command.unshift('sudo');
    run(command[0], command.slice(1));
  };
  console.error(`Installing ${missing.join(', ')} for the tests.`);
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...missing);
}

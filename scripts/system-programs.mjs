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

const condaPrefix = join(homedir(), '.cache', 'skillmoat-test-programs');

/** Debian has no actionlint, so it comes from conda-forge where there is micromamba. */
export function findActionlint() {
  return onPath('actionlint') ? 'actionlint' : [join(condaPrefix, 'bin', 'actionlint')].find(existsSync);
}

/** Installs the missing ones with apt, or says which they are. */
export function installSystemPrograms(packages = forSuite) {
  if (packages === forSuite && !findActionlint() && onPath('micromamba'))
    run('micromamba', [
      'create',
      '--quiet',
      '--yes',
      '--prefix',
      condaPrefix,
      '--channel',
      'conda-forge',
      'actionlint',
    ]);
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

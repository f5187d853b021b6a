// Runs programs for the other scripts. It imports no package, so it works on a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');

/** Runs a program with its output shown, and ends this script if it fails. */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** npm and the programs it installs are batch files on Windows, which only a shell starts. */
const shell = process.platform === 'win32';

export function runTool(name, args) {
  run(join('node_modules', '.bin', name), args, { shell });
}

/** Installs a folder's locked packages, unless they are already newer than its lock file. */
export function installPackages(folder, flags = []) {
  const cwd = join(root, folder);
  const installed = join(cwd, 'node_modules/.package-lock.json');
  // Through a link, `npm ci` would empty the folder that another checkout owns.
  if (lstatSync(join(cwd, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(cwd, 'package-lock.json')).mtimeMs) return;
  npm(cwd, ['ci', '--include=dev', ...flags]);
}

/** Runs npm on one folder, also from inside a global install. */
export function npm(cwd, args) {
  run('npm', [...args, '--global=false', '--location=project', '--no-audit', '--no-fund', '--loglevel=error'], {
    cwd,
    shell,
  });
}

export function build() {
  run(process.execPath, ['scripts/build.mjs']);
}

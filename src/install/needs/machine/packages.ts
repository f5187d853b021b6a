import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { findProgram } from '../../../files/find-program.ts';
import { readFolder } from '../../../files/read.ts';
import type { Context } from '../../../settings/context.ts';
import type { Prerequisite } from '../../../skill/prerequisites/prerequisite.ts';

const pythonTimeoutMs = 5000;
const plain = (name: string) => name.toLowerCase().replace(/[-.]/g, '_');

/** The folders that this machine's Python imports from. It starts at the root, where no file of a project can pose as a module. */
export async function pythonPath({ env, cwd }: Context): Promise<string[]> {
  const python = findProgram(env, 'python3') ?? findProgram(env, 'python');
  if (!python) return [];
  // Not `execFile`, whose time limit would drop an answer that came in time, but during a long scan.
  const child = spawn(python, ['-c', 'import sys; print(*sys.path, sep="\\n")'], {
    env,
    cwd: parse(cwd).root,
    timeout: pythonTimeoutMs,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let answer = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (answer += chunk));
  // The children of a shim that was ended may keep the pipe open.
  child.on('exit', (_code, signal) => signal && child.stdout.destroy());
  await Promise.allSettled([once(child, 'close')]);
  return answer.split(/\r?\n/).filter(Boolean);
}

/** A skill's own environment is only looked into. Its `python` is never run. */
export function environmentsIn(folder: string): string[] {
  return ['.venv', 'venv'].flatMap((name) => [
    join(folder, name, 'Lib', 'site-packages'),
    ...readFolder(join(folder, name, 'lib')).map((version) => join(folder, name, 'lib', version.name, 'site-packages')),
  ]);
}

/** A test of whether one of the folders holds a package, as a module or as an installed distribution. */
export function pythonPackagesIn(folders: readonly string[]): (wanted: Prerequisite) => boolean {
  const names = new Set(
    folders.flatMap((folder) => readFolder(folder)).map(({ name }) => plain(name.replace(/-\d.*|\..*/, ''))),
  );
  return ({ name, module = name }) => names.has(plain(name)) || names.has(plain(module));
}

/** Whether Node would find a package from a folder, or it is installed globally. */
export function hasNpmPackage({ env }: Context, name: string, folder: string): boolean {
  const prefix = env.npm_config_prefix ?? dirname(dirname(process.execPath));
  const places = [join(prefix, 'lib'), ...(env.APPDATA ? [join(env.APPDATA, 'npm')] : [])];
  for (let above = folder; !places.includes(above); above = dirname(above)) places.push(above);
  return places.some((place) => existsSync(join(place, 'node_modules', name)));
}

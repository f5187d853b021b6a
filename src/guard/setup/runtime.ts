import { spawnSync } from 'node:child_process';
import { constants, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { keyOf } from '../../files/hash.ts';
import { readFolder, readText } from '../../files/read.ts';
import { renamePatiently } from '../../files/rename.ts';
import { packagePath, packageVersion } from '../../package.ts';
import type { Context } from '../../settings/context.ts';
import { guardHome, launcherPath } from '../folders.ts';
import { launcherFault, stateVariables, writeLaunchers } from './launchers.ts';

export interface InstalledCopy {
  /** The copy of the package. */
  folder: string;
  /** Takes the agent's id as its argument and a hook event on standard input. */
  hook: string;
  /** Runs Skillmoat itself. */
  skillmoat: string;
}

/**
 * Copies what the hook and `exec` need out of this package, which `npx` or an upgrade may delete, and points the
 * launchers at the copy. Without `machineFolder` it is the user's own.
 */
export async function installRuntime(context: Context, machineFolder?: string): Promise<InstalledCopy> {
  const home = machineFolder ?? guardHome(context);
  const copies = join(home, 'copies');
  const root = join(copies, buildName());
  context.progress('Copying Skillmoat');
  await exclusively(join(home, 'claims'), () => {
    const pointAtCopy = (folder: string) =>
      writeLaunchers(folder, root, machineFolder ? {} : stateVariables(context), machineFolder !== undefined);
    // A hook that fails locks the agent, so the real launchers change only once a spare pair has worked.
    const tryCopy = () => {
      const spare = join(home, 'trial');
      pointAtCopy(spare);
      const fault = launcherFault(context, spare);
      rmSync(spare, { recursive: true });
      return fault;
    };
    const isThere = isWhole(root);
    // Its bytecode may be damaged, or from a Node that has since been replaced.
    if (isThere) precompile(root);
    if (!isThere || tryCopy()) {
      makeCopy(join(home, 'draft'), root);
      const fault = tryCopy();
      if (fault)
        throw new SkillmoatError('hook_broken', `the guard's hook does not start from ${home}: ${fault}`, {
          hint: 'no settings were changed; reinstall Skillmoat, or set XDG_DATA_HOME to a folder whose programs may run',
        });
    }
    const before = readText(launcherPath(home, 'hook')) ?? '';
    pointAtCopy(home);
    // A hook that is running may still load from the copy that was current until now.
    for (const copy of readFolder(copies).map(({ name }) => join(copies, name)))
      if (copy !== root && !before.includes(basename(copy))) rmSync(copy, { recursive: true, force: true });
  });
  return { folder: root, hook: launcherPath(home, 'hook'), skillmoat: launcherPath(home, 'skillmoat') };
}

function makeCopy(draft: string, root: string): void {
  rmSync(draft, { recursive: true, force: true });
  copyPackage(draft);
  precompile(draft);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(dirname(root), { recursive: true });
  renamePatiently(draft, root);
}

const precompileTimeoutMs = 60_000;

/** Without bytecode the hook is only slower, so how this ends does not matter. */
function precompile(copy: string): void {
  spawnSync(process.execPath, [join(copy, 'dist/precompile.cjs')], {
    env: {},
    stdio: 'ignore',
    timeout: precompileTimeoutMs,
  });
}

/** Whether the user's launchers start a copy of this very build. */
export function isRuntimeCurrent(context: Context): boolean {
  return readText(launcherPath(guardHome(context), 'hook'))?.includes(buildName()) ?? false;
}

/** Where to start this build's hook from: the user's copy if that is current, since it has bytecode, or else the package. */
export function quickestCopy(context: Context): string {
  const copy = isRuntimeCurrent(context) && join(guardHome(context), 'copies', buildName());
  return copy && isWhole(copy) ? copy : resolve(packagePath());
}

/** Chunks are named for their content, so their names and the hook's own text tell builds apart. */
function buildName(): string {
  const names = readdirSync(packagePath('dist')).filter((name) => name.endsWith('.cjs'));
  const entries = ['hook-main', 'activation'].map((name) => readFileSync(packagePath(`dist/${name}.cjs`), 'latin1'));
  return `${packageVersion()}-${keyOf(names.sort().join() + entries.join()).slice(0, 12)}`;
}

function isWhole(root: string): boolean {
  const size = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;
  return readdirSync(packagePath('dist'))
    .filter((name) => /\.(cjs|wasm)$/.test(name))
    .every((name) => size(join(root, 'dist', name)) === size(packagePath('dist', name)));
}

function copyPackage(destination: string): void {
  copyFolder(packagePath(), destination, (path) => /^(package\.json|skills|dist(?!\/(types|web)\b))(\/|$)/.test(path));
}

function copyFolder(source: string, destination: string, keeps: (path: string) => boolean, prefix = ''): void {
  mkdirSync(join(destination, prefix), { recursive: true });
  for (const entry of readFolder(join(source, prefix))) {
    const path = prefix + entry.name;
    if (!keeps(path)) continue;
    if (entry.isDirectory()) copyFolder(source, destination, keeps, `${path}/`);
    else copyFileSync(join(source, path), join(destination, path), constants.COPYFILE_FICLONE);
  }
}

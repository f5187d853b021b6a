import { cpSync, rmSync } from 'node:fs';
import { packagePath } from '../../src/package.ts';
import { succeeds } from '../support/scratch.ts';

export const backups = (home) =>
  home.has('.local/state/skillmoat/backups') ? Object.values(home.tree('.local/state/skillmoat/backups')) : [];

/** Runs a command once to count its changes to the disk. `reset` puts the project and home back as they were before. */
export async function rehearse({ project, home }, words) {
  const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  const folders = [project.path, home.path];
  for (const path of folders) copy(path, `${path}.saved`);
  const reset = () => folders.forEach((path) => (rmSync(path, { recursive: true }), copy(`${path}.saved`, path)));
  const withFault = (env, ...args) =>
    project.runWith({ env: { NODE_OPTIONS: `--require "${packagePath('test/support/fault.cjs')}"`, ...env } }, ...args);

  const old = project.tree();
  await succeeds(withFault({ FAULT_COUNT: project.join('../count') }, ...words));
  return { old, fresh: project.tree(), steps: Number(project.read('../count')), reset, withFault };
}

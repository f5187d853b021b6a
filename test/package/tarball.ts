import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { packagePath } from '../../src/package.ts';
import { link } from '../support/files.ts';
import type { Machine } from '../support/machine.ts';

export const manifest = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));

/**
 * Packs the build, checks its size, and unpacks it as npm would, beside only the packages that it declares. It asks no
 * registry. Returns the package's folder, whose path has a space.
 */
export function unpackTarball(machine: Machine) {
  // `npm pack` would run `prepare`, which rebuilds the dist/ that other tests are using.
  const copy = machine.folder('copy', { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  for (const path of [...manifest.files.filter((file) => !file.startsWith('!')), 'README.md', 'LICENSE']) {
    cpSync(packagePath(path), copy.join(path), { recursive: true });
  }
  const [{ filename, size }] = JSON.parse(
    execFileSync('npm', ['pack', '--json', '--offline'], { cwd: copy.path, env: machine.env, encoding: 'utf8' }),
  );
  expect(size, 'the size of the tarball').toBeLessThan(6_000_000);

  const packages = machine.folder('my tools/node_modules');
  const installed = packages.folder('skillmoat');
  execFileSync('tar', ['-xzf', copy.join(filename), '--strip-components=1'], { cwd: installed.path });
  // The scripts go back in, as in a real tarball.
  writeFileSync(installed.join('package.json'), JSON.stringify(manifest));
  for (const name of Object.keys(manifest.dependencies))
    packages.write({ [name]: link(realpathSync(packagePath('node_modules', name))) });
  return installed.path;
}

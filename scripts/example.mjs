// `npm run example`: builds Skillmoat, then vets and installs the example skill into a scratch project.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, installPackages, root, run } from './programs.mjs';

installPackages('.', ['--ignore-scripts']);
build();

const project = mkdtempSync(join(tmpdir(), 'skillmoat-example-'));
const own = join(project, '.machine');
const env = { ...process.env, XDG_CACHE_HOME: join(own, 'cache'), XDG_STATE_HOME: join(own, 'state') };

for (const words of [
  ['add', join(root, 'examples/release-notes'), '--agent', 'claude-code', 'codex', '--offline', '-y'],
  ['list'],
  ['check'],
]) {
  console.log(`\n$ skillmoat ${words.join(' ').replace(root, '.')}`);
  run(process.execPath, [join(root, 'dist/skillmoat.cjs'), ...words], { cwd: project, env });
}
console.log(`\nThe project, with its skills-lock.json, is in ${project}`);

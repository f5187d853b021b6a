// `npm run bench -- NAME [ARGS]` bundles bench/NAME.bench.ts and runs it against the built command.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build, installPackages, root, run } from './programs.mjs';

const [name, ...args] = process.argv.slice(2);
const names = readdirSync(join(root, 'bench')).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
if (!names.includes(name)) {
  console.error(`usage: npm run bench -- ${names.join('|')} [ARGS]`);
  process.exit(2);
}

installPackages('.', ['--ignore-scripts']);
installPackages('test/programs');
if (name === 'scan') installPackages('bench/peers', ['--ignore-scripts']);
if (!existsSync(join(root, 'dist/skillmoat.cjs'))) build();

const { build: rolldown } = await import('rolldown');
const { rawText } = await import('./bundle.mjs');
const file = join(root, '.cache', `${name}.bench.mjs`);
await rolldown({
  input: join(root, 'bench', `${name}.bench.ts`),
  platform: 'node',
  plugins: [rawText],
  external: (id) => /^[\w@][^:]/.test(id),
  output: { file, codeSplitting: false },
});
run(process.execPath, [file, ...args], { cwd: process.env.INIT_CWD ?? root });

// Builds dist/. Each file in scripts/build/ is one step; name steps as arguments to run only those.
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeLicences } from './bundle.mjs';
import { root } from './programs.mjs';

process.chdir(root);
const chosen = process.argv.slice(2);
const steps = chosen.length > 0 ? chosen : readdirSync(join(root, 'scripts/build')).map((file) => file.slice(0, -4));

if (chosen.length === 0) rmSync('dist', { recursive: true, force: true });
mkdirSync('dist', { recursive: true });
await Promise.all(steps.map(async (step) => (await import(`./build/${step}.mjs`)).default()));
if (chosen.length === 0) writeLicences('dist/THIRD-PARTY-LICENSES.txt');

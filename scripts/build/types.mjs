import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runTool } from '../programs.mjs';

/** Declarations for the library, without those that its entry does not lead to. */
export default function buildTypes() {
  runTool('tsc', ['-p', 'tsconfig.types.json']);
  const reached = new Set([join('dist/types/index.d.ts')]);
  for (const file of reached) {
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()["'](\.[^"']+)\.ts["']/g))
      reached.add(join(dirname(file), `${path}.d.ts`));
  }
  for (const file of readdirSync('dist/types', { recursive: true }).map((name) => join('dist/types', name))) {
    if (file.endsWith('.d.ts') && !reached.has(file)) rmSync(file);
  }
}

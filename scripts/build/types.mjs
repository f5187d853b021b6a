import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { runTool } from '../programs.mjs';

const zodCopy = 'dist/types/zod';
const zodImport = /(?<=(?:from |import\()["'])zod\/(?:v4\/)?(mini|core)(?=["'])/g;
const relativeImport = /(?:from |import\()["'](\.[^"']+)\.[tj]s["']/g;

/** Declarations for the library, without those that its entry does not lead to. Those of zod come along, so that users need not install it. */
export default function buildTypes() {
  runTool('tsc', ['-p', 'tsconfig.types.json']);
  for (const part of ['mini', 'core', 'locales']) {
    const filter = (path) => path.endsWith(part) || path.endsWith('.d.ts');
    cpSync(`node_modules/zod/v4/${part}`, join(zodCopy, part), { recursive: true, filter });
  }
  const reached = new Set([join('dist/types/index.d.ts')]);
  for (const file of reached) {
    const toZod = `./${relative(dirname(file), zodCopy).replaceAll('\\', '/')}`;
    const text = readFileSync(file, 'utf8').replace(zodImport, `${toZod}/$1/index.js`);
    writeFileSync(file, text);
    for (const [, path] of text.matchAll(relativeImport)) reached.add(join(dirname(file), `${path}.d.ts`));
  }
  for (const file of readdirSync('dist/types', { recursive: true }).map((name) => join('dist/types', name))) {
    if (file.endsWith('.d.ts') && !reached.has(file)) rmSync(file);
  }
}

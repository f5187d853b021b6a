import { readdirSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { compileChunk } from '../../files/chunks.ts';
import { packagePath } from '../../package.ts';

// Compiling takes most of the hook's time, so it is done once, every function included. Bytecode is accepted only under
// the flags that it was saved with, which is why this is a process of its own, started as the hook is.
for (const name of readdirSync(packagePath('dist')).filter((file) => /^hook-.*\.cjs$/.test(file))) {
  setFlagsFromString('--no-lazy');
  const script = compileChunk(packagePath('dist', name));
  setFlagsFromString('--lazy');
  writeFileSync(packagePath('dist', `${name}.bytecode`), script.createCachedData());
}

import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Script } from 'node:vm';
import { bytecodePath, compileChunk } from '../../files/chunks.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { packagePath } from '../../package.ts';
import { loadHook } from '../hook/load-hook.ts';
import { rehearse } from './rehearsal.ts';

// Compiling would take most of the hook's time, so V8's bytecode is saved once. It holds no state. It is accepted only
// under the flags that it was saved with, which is why this is a process of its own, started as the hook is.
const dist = packagePath('dist');
const hookChunks = readdirSync(dist)
  .filter((file) => /^hook-.*\.cjs$/.test(file))
  .map((file) => `./${file}`);

for (const file of readdirSync(dist)) if (file.endsWith('.bytecode')) rmSync(join(dist, file));
void rehearsedScripts().then((scripts) => {
  for (const name of hookChunks) if (!scripts.has(name)) scripts.set(name, compileWhole(name));
  for (const [name, script] of scripts)
    writeAtomically(bytecodePath(dist, name), script.createCachedData(), { durable: false });
});

/** Only the functions that were called have bytecode. Loading all would take longer than compiling the few that a call misses. */
async function rehearsedScripts(): Promise<Map<string, Script>> {
  const home = packagePath('sample');
  const { hook, chunks } = loadHook(dist);
  // V8 notes in the bytecode which functions it made machine code of, and would make it again at every start.
  setFlagsFromString('--no-sparkplug');
  try {
    await rehearse(home, hook.answer);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
  setFlagsFromString('--sparkplug');
  return new Map([...chunks.loaded, ...hook.activationChunks.loaded].map(([name, { script }]) => [name, script]));
}

function compileWhole(name: string): Script {
  setFlagsFromString('--no-lazy');
  const script = compileChunk(join(dist, name));
  setFlagsFromString('--lazy');
  return script;
}

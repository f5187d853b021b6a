import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { chunkLoader, type ChunkLoader } from '../files/chunks.ts';
import { createContext } from '../settings/context.ts';

/**
 * Starts a program of `dist` with V8's compiled code from earlier runs, which saves 10 to 30 ms of an `add`. Node's own
 * compile cache is missing in Node 20 and leaves out functions that are compiled on first call.
 *
 * The cache has one file for each `use`, which another build or Node overwrites, so it does not grow.
 */
export function startCompiled(dist: string, entry: string, use: string, { keeps }: { keeps: boolean }): void {
  const store = `${createContext().folders.cache}/compiled/${use}`;
  const build = `${process.arch} ${process.version} ${dist} ${statSync(`${dist}/${entry}.cjs`).ctimeMs}`;
  const compiled = readStore(store, build);
  const { load, loaded } = chunkLoader(dist, /^\.\/[^/]+\.cjs$/, (name) => compiled.get(name));
  if (keeps) process.on('exit', (code) => code === 2 || writeStore(store, build, compiled, loaded));
  load(`./${entry}.cjs`);
}

/** A line of JSON with the build and each chunk's name and length, then their bytes. */
function readStore(store: string, build: string): Map<string, Buffer> {
  try {
    // Under `sudo`, the cache may be another user's.
    if (process.getuid && statSync(store).uid !== process.getuid()) return new Map();
    const bytes = readFileSync(store);
    let at = bytes.indexOf(10) + 1;
    const [madeBy, index] = JSON.parse(bytes.toString('utf8', 0, at)) as [string, [string, number][]];
    return new Map(madeBy === build ? index.map(([name, length]) => [name, bytes.subarray(at, (at += length))]) : []);
  } catch {
    return new Map();
  }
}

/** Runs whenever a program has reached a new chunk, so the store grows to fit what it does. */
function writeStore(store: string, build: string, compiled: Map<string, Buffer>, loaded: ChunkLoader['loaded']): void {
  if ([...loaded.values()].every(({ script }) => script.cachedDataRejected === false)) return;
  try {
    // The first command that needs the cache makes it, as the user whose it is.
    if (process.getuid && statSync(dirname(dirname(store))).uid !== process.getuid()) return;
    mkdirSync(dirname(store), { recursive: true, mode: 0o700 });
    for (const [name, { script }] of loaded) compiled.set(name, script.createCachedData());
    const index = JSON.stringify([build, Array.from(compiled, ([name, bytes]) => [name, bytes.length])]);
    writeFileSync(`${store}.${process.pid}`, Buffer.concat([Buffer.from(`${index}\n`), ...compiled.values()]), {
      flush: true,
    });
    renameSync(`${store}.${process.pid}`, store);
  } catch {
    // The command has done its work, and the next one merely starts more slowly.
  }
}

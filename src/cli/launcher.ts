#!/usr/bin/env node
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { chunkLoader } from '../files/chunks.ts';
import { createContext } from '../settings/context.ts';

/*
 * Starts the command with V8's compiled code from earlier runs, which saves 10 to 30 ms of an `add`. Node's own compile
 * cache is missing in Node 20 and leaves out functions that are compiled on first call.
 *
 * The cache has one file a command, which another build or Node overwrites, so it does not grow.
 */
const dist = import.meta.dirname;
const store = `${createContext().folders.cache}/compiled/${/^[a-z]{1,16}$/.exec(process.argv[2] ?? '')?.[0] ?? 'help'}`;
const build = `${process.arch} ${process.version} ${dist} ${statSync(`${dist}/cli.cjs`).ctimeMs}`;

const compiled = readStore();
const { load, loaded } = chunkLoader(dist, /^\.\/[^/]+\.cjs$/, (name) => compiled.get(name));

if (process.argv[2] !== 'cache') process.on('exit', writeStore);
load('./cli.cjs');

/** A line of JSON with the build and each chunk's name and length, then their bytes. */
function readStore(): Map<string, Buffer> {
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

/** Runs whenever a command has reached a new chunk, so the store grows to fit what the command does. */
function writeStore(code: number): void {
  if (code === 2 || [...loaded.values()].every(({ script }) => script.cachedDataRejected === false)) return;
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

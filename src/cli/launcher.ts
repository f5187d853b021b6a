#!/usr/bin/env node
import { accessSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { chunkLoader } from '../files/chunks.ts';

/*
 * Starts the command with V8's compiled code from earlier runs, which saves about a third of a short command's time.
 * Node's own compile cache is missing in Node 20 and leaves out functions that are compiled on first call.
 *
 * The code is kept beside the bundle, so whoever could alter it could alter the bundle too. Where that folder is
 * read-only, nothing is kept.
 */
const dist = import.meta.dirname;
const folder = `${dist}/compiled`;
const store = `${folder}/${process.arch}-${process.version}-${/^[a-z]+$/.exec(process.argv[2] ?? '')?.[0].slice(0, 16) ?? ''}`;

const compiled = readStore();
const { load, loaded } = chunkLoader(dist, /^\.\/[^/]+\.cjs$/, (name) => compiled.get(name));

process.on('exit', writeStore);
load('./cli.cjs');

/** A line of JSON that lists each chunk's name and length, then their bytes. */
function readStore(): Map<string, Buffer> {
  try {
    const bytes = readFileSync(store);
    let at = bytes.indexOf(10) + 1;
    const index = JSON.parse(bytes.toString('latin1', 0, at)) as [string, number][];
    return new Map(index.map(([name, length]) => [name, bytes.subarray(at, (at += length))]));
  } catch {
    return new Map();
  }
}

/** Runs whenever a command has reached a new chunk, so the store grows to fit what the command does. */
function writeStore(code: number): void {
  if (code === 2 || [...loaded.values()].every(({ script }) => script.cachedDataRejected === false)) return;
  try {
    accessSync(dist, constants.W_OK);
    for (const [name, { script }] of loaded) compiled.set(name, script.createCachedData());
    const index = JSON.stringify(Array.from(compiled, ([name, bytes]) => [name, bytes.length]));
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${store}.${process.pid}`, Buffer.concat([Buffer.from(`${index}\n`), ...compiled.values()]), {
      flush: true,
    });
    renameSync(`${store}.${process.pid}`, store);
  } catch {
    // The command has done its work, and the next one merely starts more slowly.
  }
}

#!/usr/bin/env node
import { accessSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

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
const loaded = new Map<string, { script: Script; module: { exports: unknown } }>();
let isStale = false;

process.on('exit', writeStore);
load('./cli.cjs');

function load(name: string): unknown {
  if (!/^\.\/[^/]+\.cjs$/.test(name)) return require(name);
  const known = loaded.get(name);
  if (known) return known.module.exports;

  const filename = dist + name.slice(1);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData: compiled.get(name) });
  isStale ||= script.cachedDataRejected !== false;
  const module = { exports: {} };
  loaded.set(name, { script, module });
  (script.runInThisContext() as (...scope: unknown[]) => void)(
    module.exports,
    Object.assign(load, { resolve: require.resolve }),
    module,
    filename,
    dist,
  );
  return module.exports;
}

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
  if (!isStale || code === 2) return;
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

import { existsSync, readFileSync } from 'node:fs';
import { compileChunk } from './compile.ts';

const loaded = new Map<string, { exports: unknown }>();

/** Loads the hook's chunks from the bytecode that `guard on` left beside them. V8 ignores that of another Node. */
function load(name: string): unknown {
  if (!name.startsWith('./hook-')) return require(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const module = { exports: {} };
  loaded.set(name, module);
  const path = import.meta.dirname + name.slice(1);
  const bytecode = existsSync(`${path}.bytecode`) ? readFileSync(`${path}.bytecode`) : undefined;
  const run = compileChunk(path, bytecode).runInThisContext() as (...scope: unknown[]) => void;
  run(module.exports, load, module, path, import.meta.dirname);
  return module.exports;
}

load('./hook-main.cjs');

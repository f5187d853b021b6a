import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

export interface ChunkLoader {
  /** Stands in for `require`. */
  load: (name: string) => unknown;
  loaded: ReadonlyMap<string, { script: Script }>;
}

/**
 * Loads the bundle's chunks whose names `isChunk` matches with V8's bytecode for them, and leaves the rest to Node.
 * V8 ignores the bytecode of another Node.
 */
export function chunkLoader(
  dist: string,
  isChunk: RegExp,
  bytecodeOf: (name: string) => Buffer | undefined,
): ChunkLoader {
  const loaded = new Map<string, { script: Script; module: { exports: unknown } }>();
  function load(name: string): unknown {
    if (!isChunk.test(name)) return require(name);
    const known = loaded.get(name);
    if (known) return known.module.exports;
    const path = dist + name.slice(1);
    const script = compileChunk(path, bytecodeOf(name));
    const module = { exports: {} };
    loaded.set(name, { script, module });
    (script.runInThisContext() as (...scope: unknown[]) => void)(module.exports, load, module, path, dist);
    return module.exports;
  }
  load.resolve = require.resolve;
  return { load, loaded };
}

/** The same with the bytecode that `guard on` leaves beside each chunk. */
export function precompiledLoader(dist: string, isChunk = /^\.\/[^/]+\.cjs$/): ChunkLoader {
  return chunkLoader(dist, isChunk, (name) => {
    try {
      return readFileSync(bytecodePath(dist, name));
    } catch {
      // Without it the chunk is only slower.
      return undefined;
    }
  });
}

export function bytecodePath(dist: string, name: string): string {
  return `${dist}/${name}.bytecode`;
}

/** One CommonJS chunk, as a script whose value is the function that runs it. */
export function compileChunk(path: string, cachedData?: Buffer): Script {
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  return new Script(source, { filename: path, cachedData });
}

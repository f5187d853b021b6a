import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** One CommonJS chunk of the hook, as a script whose value is the function that runs it. */
export function compileChunk(path: string, cachedData?: Buffer): Script {
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  return new Script(source, { filename: path, cachedData });
}

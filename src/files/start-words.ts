import { dirname, join } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { findProgram } from './find-program.ts';
import { readText } from './read.ts';

const batchFile = /\.(cmd|bat)$/i;
/** How the shims of npm, pnpm and Yarn end: the file that they start, from their own folder, and then all arguments. */
const shimTarget = /"%(?:dp0%|~dp0)\\?([^"%]+)"\s+%\*/;
const nativeProgram = /\.(exe|com)$/i;

/** Windows holds a whole command line to 32,767 characters. Elsewhere the limit is one word's, in bytes. */
const [longestWindowsLine, longestWord] = [32_000, 100_000];

/**
 * The program and arguments to spawn for a program that `findProgram` gave. A batch file would need cmd.exe, which takes
 * no line break and obeys `&` and `%` in an argument, so what a package manager's shim starts is started directly.
 *
 * @example spawn(...startWords(env, 'C:\\npm\\codex.cmd', ['app-server'])) // node.exe C:\npm\...\codex.js app-server
 */
export function startWords(
  env: Record<string, string | undefined>,
  program: string,
  args: string[],
): [program: string, args: string[]] {
  if (process.platform !== 'win32' || !batchFile.test(program)) return [program, args];
  const target = shimTarget.exec(readText(program) ?? '')?.[1];
  if (!target)
    throw new SkillmoatError('batch_file', `${program} is a batch file, which cannot be given arguments safely`, {
      hint: 'put the folder of the program that it starts before it on PATH',
    });
  const folder = dirname(program);
  const path = join(folder, target);
  if (batchFile.test(path) && path !== program) return startWords(env, path, args);
  if (nativeProgram.test(path)) return [path, args];
  return [findProgram(env, join(folder, 'node')) ?? findProgram(env, 'node') ?? process.execPath, [path, ...args]];
}

/** Whether the system would start a program with these words. */
export function fitsCommandLine(words: string[]): boolean {
  if (words.some((word) => word.includes('\0'))) return false;
  // JSON escapes no less than Windows does.
  if (process.platform === 'win32') return JSON.stringify(words).length <= longestWindowsLine;
  return words.every((word) => Buffer.byteLength(word) <= longestWord);
}

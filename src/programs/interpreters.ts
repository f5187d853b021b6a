import type { CodeRun } from './code-run.ts';
import { baseName, programName } from './shell/word.ts';
import { programNamed, scriptKindOf } from './table.ts';

/**
 * The script file or code that a command runs, if it is an interpreter or is itself named by a path.
 *
 * @example codeRunBy(['python3', '-u', 'fill.py', 'a.pdf']) // { language: 'python', from: 'file', value: 'fill.py', args: ['a.pdf'] }
 */
export function codeRunBy([path = '', ...args]: readonly string[]): CodeRun | undefined {
  const runs = programNamed(baseName(path))?.runs;
  if (runs) return runs(args);
  const [language] = scriptKindOf(path) ?? [];
  const isFile = (language || programName(path).includes('/')) && !path.includes('://');
  return isFile ? { language: language ?? 'other', from: 'file', value: path, args } : undefined;
}

/** The programs that run a script of this name, the usual one first. None if the name is not a script's. */
export function interpretersOf(path: string): string[] {
  return scriptKindOf(path)?.[2].split(' ') ?? [];
}

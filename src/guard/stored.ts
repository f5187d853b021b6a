import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { readText } from '../files/read.ts';
import { isRecord } from '../text/record.ts';

/** Every record that the guard stores is a JSON object with this `version`. */
const version = 1;

export function readStored<T>(path: string): T | undefined {
  const text = readText(path);
  return text === undefined ? undefined : parseStored<T>(path, text);
}

/** The records of a file that holds one a line. */
export function readLines<T>(path: string): T[] {
  return (readText(path) ?? '').split('\n').flatMap((line) => (line ? parseStored<T>(path, line) : []));
}

/** One write at the end of the file, so that hooks running side by side need no lock. */
export function appendLine(path: string, record: object): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, `${JSON.stringify({ version, ...record })}\n`, { mode: 0o600 });
}

export function parseStored<T>(path: string, text: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new SkillmoatError('invalid_state', `${path} is damaged`, { hint: 'delete that file', cause });
  }
  if (isRecord(value) && value.version === version) return value as T;
  throw new SkillmoatError('invalid_state', `${path} is not in a format that this Skillmoat knows`, {
    hint: 'upgrade Skillmoat and run `skillmoat guard on`, or delete that file',
  });
}

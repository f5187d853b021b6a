import { SkillmoatError } from '../error.ts';
import { isRecord } from '../text/record.ts';
import { readText } from './read.ts';

/** Reads one of our own version 1 records; `undefined` if there is none. */
export function readStateFile<Content>(path: string): Content | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (cause) {
    throw new SkillmoatError('invalid_state', `${path} is damaged`, {
      hint: 'delete that file and run the command again',
      cause,
    });
  }
  if (isRecord(content) && content.version === 1) return content as Content;
  throw new SkillmoatError('invalid_state', `${path} has an unknown format`, { hint: 'upgrade Skillmoat' });
}

export function stateText(content: object): string {
  return `${JSON.stringify({ ...content, version: 1 })}\n`;
}

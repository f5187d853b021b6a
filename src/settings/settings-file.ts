import { join } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { SkillmoatError } from '../error.ts';
import { readText } from '../files/read.ts';
import { isRecord } from '../text/record.ts';
import { listProblems, readShape } from '../text/shape-problems.ts';
import type { Context } from './context.ts';

/**
 * One section of the user's `settings.json`, checked against its schema. A missing section is read as `{}`.
 * No project file feeds these settings, so they may name programs and addresses.
 */
export function readUserSettings<Schema extends z.ZodMiniType>(
  context: Context,
  section: string,
  schema: Schema,
): z.output<Schema> {
  const path = userSettingsPath(context);
  return checkShape(path, parseSettings(path, readText(path) ?? '')[section] ?? {}, schema, [section]);
}

export function userSettingsPath(context: Context): string {
  return join(context.folders.config, 'settings.json');
}

/** Reads a JSON object as people type it: comments, trailing commas and an empty file are fine. */
export function parseSettings(path: string, text: string): Record<string, unknown> {
  if (text.includes('\0')) throw invalid(`${path} is not UTF-8 text`, 'save it as UTF-8, not UTF-16');
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    const problem = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw invalid(`${path}:${line} is not valid JSON: ${problem}`, 'mend that line; the file was left as it is');
  }
  if (!isRecord(value)) throw invalid(`${path} must hold a JSON object`);
  return value;
}

export function checkShape<Schema extends z.ZodMiniType>(
  path: string,
  value: unknown,
  schema: Schema,
  at: string[] = [],
): z.output<Schema> {
  const result = readShape(schema, value);
  if (!result.problems) return result.data;
  throw invalid(`${path}: ${listProblems(result.problems, (keys) => [...at, ...keys].join('.'))}`);
}

function invalid(message: string, hint?: string): SkillmoatError {
  return new SkillmoatError('invalid_settings', message, { hint });
}

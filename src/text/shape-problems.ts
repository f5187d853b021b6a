import * as z from 'zod/mini';
import { closest } from './closest.ts';
import { count, listSome } from './wording.ts';

/** What is wrong with one value inside another. */
export interface ShapeProblem {
  path: (string | number)[];
  problem: string;
}

/**
 * Checks a value against a schema, and says in plain words what does not fit.
 *
 * @example readShape(z.object({ name: z.string() }), {}).problems // [{ path: ['name'], problem: 'is required' }]
 */
export function readShape<Schema extends z.core.$ZodType>(
  schema: Schema,
  value: unknown,
): { data: z.output<Schema>; problems?: undefined } | { problems: ShapeProblem[] } {
  const result = z.safeParse(schema, value, { error: inWords });
  if (result.success) return { data: result.data };
  return {
    problems: result.error.issues.map(({ path, message }) => ({
      path: path as ShapeProblem['path'],
      problem: message,
    })),
  };
}

/** @example listProblems([{ path: ['run', 'skill'], problem: 'is required' }]) // 'run.skill: is required' */
export function listProblems(
  problems: readonly ShapeProblem[],
  nameOf = (path: ShapeProblem['path']) => path.join('.'),
): string {
  const lines = problems
    .slice(0, mostListed)
    .map(({ path, problem }) => [nameOf(path), problem].filter(Boolean).join(': '));
  return [...lines, ...(problems.length > mostListed ? [`and ${problems.length - mostListed} more`] : [])].join('; ');
}

const mostListed = 5;

const kinds: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const formats: Record<string, string> = {
  date: 'a date such as 2030-12-31',
  datetime: 'a date and time with its zone, such as 2030-12-31T09:00:00Z',
  url: 'a web address',
};

/** A check's own message comes before this one. */
function inWords(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is required';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${kinds[issue.expected] ?? 'of another kind'}`;
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'must not be blank';
      return bound(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return bound(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    case 'not_multiple_of':
      return issue.divisor === 1 ? 'must be a whole number' : `must be a multiple of ${issue.divisor}`;
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`;
    case 'unrecognized_keys':
      return unknownKeys(issue.keys, Object.keys((issue.inst as z.core.$ZodObject | undefined)?._zod.def.shape ?? {}));
    case 'invalid_format':
      return issue.format in formats ? `must be ${formats[issue.format]}` : 'is not written in a form that is allowed';
    default:
      return 'is not a value that is allowed';
  }
}

function unknownKeys(keys: string[], known: string[]): string {
  const quoted = (names: string[]) => listSome(names.map((name) => `"${name}"`));
  const meant = keys.slice(0, mostListed).flatMap((key) => closest(key, known) ?? []);
  const hint = meant.length > 0 ? ` (did you mean ${quoted(meant)}?)` : '';
  return `${quoted(keys)} ${keys.length > 1 ? 'are not known keys' : 'is not a known key'}${hint}`;
}

function bound(origin: string, comparison: string, limit: number | bigint): string {
  if (origin === 'string') return `must have ${comparison} ${count(Number(limit), 'character')}`;
  if (origin === 'array') return `must have ${comparison} ${count(Number(limit), 'entry', 'entries')}`;
  return `must be ${comparison} ${limit.toLocaleString('en')}`;
}

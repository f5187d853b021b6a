import { messageOf } from '../../error.ts';
import { closest } from '../../text/closest.ts';
import { editDistance } from '../../text/edit-distance.ts';
import { isRecord, stringOf } from '../../text/record.ts';
import { EntryFault, type Assertion } from './suite.ts';

type Fields = Record<string, unknown>;

/** Python's way to set a pattern's flags, which most suites were written for. */
const inlineFlags = /^\(\?([ims]+)\)/;
const toolEntry = /^[^()\s]+\s*(\(.*\))?$/s;
const usualTools = 'Bash Read Write Edit Glob Grep WebFetch WebSearch Skill Agent Task NotebookEdit'.split(' ');
const patternSyntax = /[\\^$.*+?()[\]{}|]/g;

const checks: Record<string, (fields: Fields) => Assertion> = {
  file_exists: (fields) => fileCheck(fields, true),
  file_absent: (fields) => fileCheck(fields, false),
  contains_phrase: (fields) => phraseCheck(fields, true),
  not_contains_phrase: (fields) => phraseCheck(fields, false),
  contains: (fields) => phraseCheck(fields, true),
  not_contains: (fields) => phraseCheck(fields, false),
  contains_pattern: (fields) => patternCheck(fields, true),
  not_contains_pattern: (fields) => patternCheck(fields, false),
  command(fields) {
    const line = required(fields, 'run');
    return { kind: 'command', line, text: `\`${line}\` exits 0` };
  },
  tool_called: (fields) => toolCheck(fields, true),
  tool_not_called: (fields) => toolCheck(fields, false),
};

/** A sentence, or an object that is either a check by its `type` or a sentence by its `text` or `description`. */
export function readAssertion(value: unknown, warn: (message: string) => void): Assertion {
  const fields = isRecord(value) ? value : { text: value };
  const text = (stringOf(fields.text) ?? stringOf(fields.description))?.trim();
  const type = stringOf(fields.type);
  if (type !== undefined && Object.hasOwn(checks, type)) return { ...checks[type]!(fields), ...(text && { text }) };

  const near = type && closest(type, Object.keys(checks));
  const unknown = type && `there is no check of type "${type}"${near ? ` (did you mean ${near}?)` : ''}`;
  if (!text) throw new EntryFault(unknown || 'an assertion must be a sentence, or an object with `type` or `text`');
  if (unknown) warn(`${unknown}, so a model grades its text`);
  return { kind: 'sentence', text };
}

function required(fields: Fields, key: string): string {
  const value = stringOf(fields[key]);
  if (!value?.trim()) throw new EntryFault(`a ${String(fields.type)} check needs \`${key}\``);
  return value;
}

/** `file` and `path` mean the same in every check. */
function pathIn(fields: Fields): string {
  const path = required(fields, fields.file === undefined ? 'path' : 'file').replace(/^(\.\/)+/, '');
  if (/^[/~]/.test(path) || path.split('/').includes('..'))
    throw new EntryFault(`the check's path ${path} is outside the folder of the run`);
  return path;
}

function fileCheck(fields: Fields, wanted: boolean): Assertion {
  const path = pathIn(fields);
  return { kind: 'file', path, wanted, text: `${path} ${wanted ? 'exists' : 'does not exist'}` };
}

function phraseCheck(fields: Fields, wanted: boolean): Assertion {
  const phrase = required(fields, 'phrase');
  const verb = `${wanted ? 'contains' : 'does not contain'} "${phrase}"`;
  return textCheck(fields, { source: phrase.replace(patternSyntax, '\\$&'), flags: '', wanted }, verb);
}

function patternCheck(fields: Fields, wanted: boolean): Assertion {
  const pattern = required(fields, 'pattern');
  const [source, flags] = [pattern.replace(inlineFlags, ''), inlineFlags.exec(pattern)?.[1] ?? ''];
  try {
    RegExp(source, flags);
  } catch (error) {
    throw new EntryFault(messageOf(error));
  }
  return textCheck(fields, { source, flags, wanted }, `${wanted ? 'matches' : 'does not match'} /${pattern}/`);
}

function textCheck(
  fields: Fields,
  search: { source: string; flags: string; wanted: boolean },
  verb: string,
): Assertion {
  const file = (fields.file ?? fields.path) === undefined ? undefined : pathIn(fields);
  return { kind: 'text', ...search, file, text: `${file ?? 'The answer'} ${verb}` };
}

function toolCheck(fields: Fields, wanted: boolean): Assertion {
  const tool = required(fields, 'tool').trim();
  if (!toolEntry.test(tool)) throw new EntryFault(`${tool} names no tool; write it as in Read or Bash(git push:*)`);
  const name = /^[A-Z][A-Za-z]*(?=\s*\(|$)/.exec(tool)?.[0].toLowerCase();
  const distances = usualTools.map((usual) => (name ? editDistance(name, usual.toLowerCase(), 1) : Infinity));
  // Nothing ever calls a misspelt tool, so the check would always give the same answer.
  if (distances.includes(1) && !distances.includes(0))
    throw new EntryFault(`${tool} names no tool; did you mean ${usualTools[distances.indexOf(1)]}?`);
  return { kind: 'tool', tool, wanted, text: `${tool} is ${wanted ? '' : 'not '}called` };
}

import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { textOf } from '../../files/text-of.ts';
import { lineFinder } from '../../text/line-finder.ts';
import { isRecord, isTextList, stringOf } from '../../text/record.ts';
import { formatBytes } from '../../text/wording.ts';
import { fileOf, type Bundle } from '../bundle.ts';
import { readAssertion } from './assertions.ts';
import { inputFiles } from './input-files.ts';
import { casesPath, EntryFault, triggerPaths, type Suite, type SuiteProblem } from './suite.ts';
import { isStarterPrompt } from './template.ts';

type Fields = Record<string, unknown>;
type Report = (message: string, rule?: SuiteProblem['rule'], severity?: SuiteProblem['severity']) => void;

const [largestFile, mostEntries] = [2 * 1024 ** 2, 1000];

const listKeys = ['evals', 'cases', 'queries'];
const promptKeys = ['prompt', 'question', 'query'];
const assertionKeys = ['assertions', 'expectations', 'expected_behavior'];

/**
 * Reads the tests in a skill's files. It throws nothing: what is wrong is in `problems`.
 *
 * @example readSuite(bundle, 'pdf').cases.map(({ prompt }) => prompt)
 */
export function readSuite(bundle: Bundle, name: string): Suite {
  const suite: Suite = { triggers: [], cases: [], problems: [] };
  for (const file of [...triggerPaths, casesPath]) {
    const bytes = fileOf(bundle, file)?.bytes;
    const reportAt =
      (line: number): Report =>
      (message, rule = 'eval-format', severity = 'error') =>
        void suite.problems.push({ rule, severity, file, line, message });
    for (const [index, { value, line }] of (bytes ? entriesIn(bytes, reportAt) : []).entries()) {
      try {
        if (!isRecord(value)) throw new EntryFault('each test must be an object');
        addEntry(suite, { bundle, name, isQuery: file !== casesPath, index }, value, reportAt(line));
      } catch (error) {
        if (!(error instanceof EntryFault)) throw error;
        reportAt(line)(error.message, error.rule);
      }
    }
  }
  return suite;
}

/** A list of tests, an object that holds one, or a single test. Comments and trailing commas are let pass. */
function entriesIn(bytes: Uint8Array, reportAt: (line: number) => Report): { value: unknown; line: number }[] {
  const refuse = (message: string, line = 1) => (reportAt(line)(message), []);
  if (bytes.length > largestFile) return refuse(`it is over the limit of ${formatBytes(largestFile)}`);
  const text = textOf(bytes)?.replace(/^\ufeff/, '');
  if (text === undefined) return refuse('it is not UTF-8 text; save it as UTF-8');
  const lineAt = lineFinder(text);
  try {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (first || !root)
      return refuse(`it is not valid JSON${first ? `: ${inWords(first)}` : ''}`, lineAt(first?.offset ?? 0));
    const nodes = testNodes(root);
    if (!nodes) return refuse('it must be a list of tests, or an object with one under `evals` or `cases`');
    if (nodes.length > mostEntries) return refuse(`it has more than the limit of ${mostEntries} tests`);
    return nodes.map((node) => ({ value: getNodeValue(node) as unknown, line: lineAt(node.offset) }));
  } catch (error) {
    if (error instanceof RangeError) return refuse('it is nested too deeply');
    throw error;
  }
}

function inWords({ error }: ParseError): string {
  return printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
}

function testNodes(root: Node): Node[] | undefined {
  const below = (keys: string[]) => keys.flatMap((key) => findNodeAtLocation(root, [key]) ?? []);
  const list = [root, ...below(listKeys)].find(({ type }) => type === 'array');
  return list?.children ?? (below(promptKeys).length > 0 ? [root] : undefined);
}

function addEntry(
  suite: Suite,
  { bundle, name, isQuery, index }: { bundle: Bundle; name: string; isQuery: boolean; index: number },
  fields: Fields,
  report: Report,
): void {
  const prompt = promptKeys.map((key) => stringOf(fields[key])).find((text) => text?.trim());
  if (!prompt) throw new EntryFault(isQuery ? 'this test has no `query`' : 'this test has no `prompt` or `question`');
  if (isStarterPrompt(prompt))
    return report("this is still the template's text; write a test of your own", 'eval-template', 'warning');
  const listed = fields.files ?? [];
  if (!isTextList(listed)) throw new EntryFault('`files` must be a list of paths');
  const request = { prompt, files: inputFiles(bundle, listed, prompt) };

  const shouldTrigger = triggerWanted(fields, name);
  const other = stringOf(fields.expected_skill);
  if (other && shouldTrigger === false && fields.should_trigger === undefined && name.endsWith(`-${other}`))
    report(
      `it expects ${other}, so ${name} must stay out; if that is this skill's old name, correct it`,
      'eval-format',
      'warning',
    );
  if (isQuery && shouldTrigger === undefined) throw new EntryFault('this test has no `should_trigger`');
  const twin = suite.triggers.find((query) => query.prompt === prompt && query.shouldTrigger === shouldTrigger);
  if (shouldTrigger !== undefined && !twin) suite.triggers.push({ ...request, shouldTrigger });
  if (isQuery) return;

  const expected = (stringOf(fields.expected_output) ?? stringOf(fields.ground_truth))?.trim() || undefined;
  const read = (value: unknown) => readAssertion(value, (message) => report(message, 'eval-format', 'warning'));
  const assertions = [
    ...assertionKeys.flatMap((key) => fields[key] ?? []).map(read),
    ...[fields.must_not ?? []].flat().map((value) => read(`It does not do this: ${read(value).text}`)),
  ];
  if (assertions.length === 0 && expected) assertions.push(read(`The result agrees with this: ${expected}`));
  if (assertions.length === 0 && shouldTrigger !== undefined) return;
  if (assertions.length === 0)
    report('this test has no assertions or expected output, so it cannot fail', 'eval-unchecked', 'warning');
  const written = typeof fields.id === 'number' ? String(fields.id) : stringOf(fields.id) || stringOf(fields.name);
  const isTaken = suite.cases.some(({ id }) => id === written);
  const id = !written ? String(index + 1) : isTaken ? `${written}-${index + 1}` : written;
  suite.cases.push({ ...request, id, expected, assertions, usesSkill: shouldTrigger !== false });
}

/** An `expected_skill` that is null or another's says that this one must stay out. */
function triggerWanted({ should_trigger: wanted, expected_skill: skill }: Fields, name: string): boolean | undefined {
  if (typeof wanted === 'boolean') return wanted;
  if (wanted !== undefined && wanted !== null) throw new EntryFault('`should_trigger` must be true or false');
  return skill === undefined ? undefined : skill === name;
}

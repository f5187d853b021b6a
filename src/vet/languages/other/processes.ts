import { baseName, hole } from '../../../programs/shell/word.ts';
import { programNamed } from '../../../programs/table.ts';
import { contact } from '../../flow/network.ts';
import { runCode, runScript } from '../../flow/run-code.ts';
import { runProgram } from '../../flow/run-command.ts';
import { blurAll, type Value } from '../../flow/value.ts';
import { changeRegistry } from '../../rules/registry-change.ts';
import { checkOrigin } from '../../rules/unscanned-code.ts';
import { anyOf, flatten, lastWords, see, type TextPass, type WordedCall } from './call.ts';
import { isPath } from './files.ts';

/** The library name of a command that is built up by several calls. Its items are its arguments so far. */
const command = 'command';
const evaluates = anyOf('eval\\w* loadstring dostring include_string execute_global assembly_load run_script uplevel');
const loads = /^(?:execute|load|source|require(?: once)?|include(?: once)?|do|dofile|loadfile)$/;
const starts =
  anyOf(`system2? shell_exec passthru popen\\w* proc_open (?:os|io|runtime|kernel)_exec\\w* exec[lv]\\w* shell_script
  exec_command\\w* command_new process_(?:builder|start\\w*|run\\w*) (?:call|read)_(?:command|process) capture[23]e?`);
/** Databases, templates and threads have these too, so they count only before the name of a program. */
const mayStart = anyOf('exec\\w* run\\w* start spawn\\w* sh shell cmd command\\w* process open');
const addsArguments = /^(?:args?|arguments|argument list add|file name|executable(?: url)?|launch path)$/;
const endsInFile = /\/\/.*\/[^/]/;
const optionsInOne = /^[-/]\w+ /;

/** Follows a call that evaluates code or starts a program. */
export function followProcessCall(pass: TextPass, { name, context, receiver, args }: WordedCall): Value | undefined {
  const { at } = pass;
  // A pipe gives its value as the first argument.
  const values = flatten(args.length === 0 && receiver && evaluates.test(name) ? [receiver] : args);
  const [first] = values;
  if (!first) return undefined;
  if (evaluates.test(name) || evaluates.test(lastWords(context, 2)) || loads.test(context)) {
    const isUrl = /^https?:\/\//.test(first.text);
    // In a Gemfile, `source` names a registry.
    if (isUrl && name === 'source' && !endsInFile.test(first.text)) {
      changeRegistry(at, first.text);
      return first;
    }
    if (isPath(first.text) && !isUrl) runScript(at, 'other', first.text);
    else checkOrigin(at, isUrl ? contact(at, first.text) : blurAll(at.holes, values));
    if (first.text === hole && !loads.test(context)) see(pass, 'unknownCode');
    return { text: blurAll(at.holes, values) };
  }
  if (addsArguments.test(name)) {
    const earlier = receiver?.api === command ? receiver.items! : [];
    return namesProgram((earlier[0] ?? first).text) ? startProcess(pass, [...earlier, ...values]) : undefined;
  }
  // `System` also starts the names of libraries.
  const isCertain = context === 'exec' || starts.test(lastWords(context, 3).replace(/\bsystem /, ''));
  if (!isCertain && !mayStart.test(name)) return undefined;
  const argv = name.endsWith('context') ? values.slice(1) : values;
  if (isCertain && argv[0]?.text === hole) see(pass, 'unknownCode');
  const isProgram = argv[0] && at.holes.reveal(argv[0].text).some((text) => namesProgram(text, name !== 'open'));
  return isProgram || isCertain ? startProcess(pass, argv) : undefined;
}

/** Follows a command line or a list of arguments. */
export function startProcess(pass: TextPass, items: Value[]): Value {
  const { at } = pass;
  const argv = items.map(({ text }) => text.replace(/^\||\|$/g, '').trim());
  const isLine = at.holes.reveal(argv[0] ?? '').some((text) => text.includes(' '));
  const output = isLine
    ? runCode(at, 'shell', argv[0]!)
    : argv.length === 2 && optionsInOne.test(argv[1]!)
      ? runCode(at, 'shell', argv.join(' '))
      : runProgram(at, argv);
  const isShell = at.holes.find(output, 'shell') !== undefined;
  if (isShell) see(pass, 'shell');
  return {
    text: at.holes.blur(output),
    api: command,
    items,
    handle: isShell ? { kind: 'shell', target: '' } : undefined,
  };
}

export function namesProgram(line: string, orFile = true): boolean {
  const [first = ''] = line.replace(/^\|/, '').trim().split(/\s/, 1);
  if (!orFile && !/^\||\|$/.test(line)) return false;
  const program = programNamed(baseName(first));
  return (program !== undefined && (!program.builtin || /[|>]/.test(line))) || /^(?:\/tmp|\.|~)\/\S/.test(first);
}

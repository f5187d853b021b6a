import { effectsOfInvocation } from '../../../programs/effects.ts';
import type { Command, Script, Word } from '../../../programs/shell/command.ts';
import { hole, isDynamic, baseName } from '../../../programs/shell/word.ts';
import { comesFromEnvironment } from '../../../programs/variables-read.ts';
import { groupBy } from '../../../text/order.ts';
import { readVariable, setVariable } from '../../flow/environment.ts';
import { fileKey, skillFolder } from '../../flow/files.ts';
import type { Frame } from '../../flow/frame.ts';
import { placeholder } from '../../flow/holes.ts';
import { ownFunction } from '../../flow/own-function.ts';
import { noteProgram, runCommand } from '../../flow/run-command.ts';
import { unknown } from '../../flow/value.ts';
import { isCommand, isWellKnown } from '../../rules/command-risks.ts';

/** One run through a list of commands: the top level of a script, or one call of a function. */
interface Pass {
  at: Frame;
  /** `$1`, `$2` and so on; undefined at the top level. */
  args?: string[];
  /** How many of `args` a `shift` may have dropped. */
  shifted?: number;
  input?: string;
  outputs: Map<Command, string>;
  /** Commands whose output goes to another command, not to the caller. */
  consumed: Set<Command>;
}

/** Follows the commands of a shell script, and through its variables, pipes and functions, what they pass each other. */
export function followShell(at: Frame, script: Script): void {
  const bodies = groupBy(script.commands, ({ inFunction }) => inFunction);
  for (const command of script.commands) {
    for (const { name } of command.assignments)
      if (!at.scope.get(`set ${name}`)) at.scope.values.set(`set ${name}`, unknown);
  }
  for (const [name, body] of bodies) {
    if (name === undefined) continue;
    const invoke = ownFunction(at, body.length * 60, ({ values, receiver }) => ({
      text: followCommands(
        at,
        body,
        values.map((value) => value.text),
        receiver?.text,
      ),
    }));
    at.scope.values.set(`${name}()`, { text: hole, invoke });
  }
  at.output = followCommands(at, bodies.get(undefined) ?? []);
  for (const expansion of script.expansions) {
    at.position = expansion.line;
    if (expansion.kind === 'variable') variableText({ at, outputs: new Map(), consumed: new Set() }, expansion.name);
  }
}

function followCommands(at: Frame, commands: Command[], args?: string[], input?: string): string {
  const pass: Pass = { at, args, input, outputs: new Map(), consumed: new Set() };
  for (const command of commands) pass.outputs.set(command, followCommand(pass, command));
  const printed = commands
    .filter((command) => !pass.consumed.has(command))
    .map((command) => pass.outputs.get(command)!)
    .filter(Boolean);
  return printed.length === 1 ? printed[0]! : at.holes.blur(printed.join(''));
}

function followCommand(pass: Pass, command: Command): string {
  const { at } = pass;
  const { holes, scope } = at;
  at.position = command.line;
  const piped = command.input.length > 0 ? outputOfAll(pass, command.input) : undefined;
  const argv = command.words.flatMap((word) => argumentsOf(pass, word, piped));

  if (argv[0] === 'shift') pass.shifted = (pass.shifted ?? 0) + (Number(argv[1]) || 1);
  // In `step() { name=$1; shift; "$@"; }` the first argument is a label, not the program.
  else if (command.words[0]?.text === '"$@"' && pass.shifted! < argv.length && isLabel(argv))
    argv.splice(0, pass.shifted);
  const redirects = command.redirects.map(({ kind, word }) => ({ kind, value: textOf(pass, word, piped) }));
  const document = command.redirects.findLastIndex(({ kind }) => kind === 'text');
  const program = baseName(argv[0] ?? '');
  const readsInput =
    (/^(cat|read|base64|tee|gzip)$/.test(program) && argv.length <= 3) || argv.some((arg) => arg.endsWith('@-'));
  const input =
    document >= 0
      ? redirects[document]!.value
      : (piped ?? (readsInput ? (pass.input ?? (at.input === hole ? undefined : at.input)) : undefined));

  for (const { name, values, append } of command.assignments) {
    const items = values.map((word) => ({ text: textOf(pass, word, piped) }));
    const before = scope.get(name);
    if (append && before)
      items.unshift(
        ...(before.items?.slice(0, 200) ?? [
          { text: before.text.length > 4096 ? holes.blur(before.text) : before.text },
        ]),
      );
    const text =
      append && !before?.items && values.length === 1
        ? items.map((item) => item.text).join('')
        : holes.choice(items.map((item) => item.text));
    setVariable(at, name, text);
    // The list is flat, so any assignment may be in a branch: a variable is any value that it was given.
    scope.values.set(name, {
      text: before && !append && !pass.args ? holes.choice([before.text, text]) : text,
      items: items.length > 1 ? items : undefined,
    });
  }
  if (argv.length > 0 && at.unit.language === 'shell' && !command.via && isCommand(at, argv))
    at.skill.ledger.command(
      at,
      command.words.map((word) => (word.dynamic ? word.text : word.value)),
    );

  const own = scope.get(`${argv[0]}()`)?.invoke;
  if (own) {
    const { text } = own({
      values: argv.slice(1).map((value) => ({ text: value })),
      receiver: input === undefined ? undefined : { text: input },
    });
    at.position = command.line;
    // A function may have the name of the program that it calls.
    const staysInShell = !command.via || /^(trap|eval)$/.test(command.via.words[0]!.value);
    if (command.inFunction !== argv[0] && staysInShell)
      return runCommand(at, { argv: [], redirects, folder: command.folder, input: text });
  }
  if (command.wraps) {
    noteProgram(at, argv);
    return '';
  }
  const isRead = /^(read|mapfile|readarray)$/.test(program);
  const started = {
    argv: isRead ? [] : argv,
    redirects,
    folder: command.folder,
    input,
    inputLine: document >= 0 ? at.lineOf(command.redirects[document]!.line) : undefined,
  };
  // Whether a shell expands aliases depends on how it was started, so both readings are followed.
  const aliased = expandAlias(at, argv);
  const output = runCommand(at, started) + (aliased ? runCommand(at, { ...started, argv: aliased }) : '');
  if (isRead)
    for (const name of argv.slice(1)) if (/^\w+$/.test(name)) scope.values.set(name, { text: holes.partOf(output) });
  const isSilent =
    isRead ||
    (argv.length === 0 && redirects.length === 0) ||
    (/^(cd|export|local|set|return|exit|\[|true)$/.test(program) && argv.length > 2);
  return isSilent || command.redirects.some(({ kind, descriptor }) => kind === 'write' && descriptor === 1)
    ? ''
    : output;
}

/** Notes an alias that a command defines, or gives the command with one in place of its name. */
function expandAlias({ scope }: Frame, argv: string[]): string[] | undefined {
  const [, name, text] = (argv[0] === 'alias' && /^([\w-]+)=([\w./ -]{1,200})$/.exec(argv[1] ?? '')) || [];
  if (text) scope.values.set(`alias ${name}`, { text });
  const known = scope.get(`alias ${argv[0]}`);
  return known && [...known.text.trim().split(/ +/), ...argv.slice(1)];
}

/** A `shift` may stand in a branch, so a word that could be a program of any consequence is never dropped. */
function isLabel(argv: string[]): boolean {
  const { guessed, runs } = effectsOfInvocation({ argv });
  return guessed && !runs && !isDynamic(argv[0]!) && !isWellKnown(baseName(argv[0]!));
}

function outputOfAll(pass: Pass, commands: Command[]): string {
  const texts = commands
    .map((command) => (pass.consumed.add(command), pass.outputs.get(command) ?? hole))
    .filter(Boolean);
  pass.at.skill.spend(texts.reduce((sum, text) => sum + (text.length >> 5), 1));
  return texts.length === 1
    ? texts[0]!
    : texts.every((text) => !isDynamic(text))
      ? texts.join('\n')
      : pass.at.holes.blur(texts.join(''));
}

/** `"$@"` and `"${list[@]}"` are several arguments. */
function argumentsOf(pass: Pass, word: Word, piped: string | undefined): string[] {
  const [only] = word.expansions;
  if (word.value === hole && only?.kind === 'variable') {
    const items =
      only.name === '@'
        ? pass.args
        : word.text.includes('[@]')
          ? pass.at.scope.get(only.name)?.items?.map((item) => item.text)
          : undefined;
    if (items) return items;
  }
  const text = textOf(pass, word, piped);
  return word.value === hole && only?.kind === 'variable' && !only.quoted ? text.trim().split(/\s+/, 200) : [text];
}

function textOf(pass: Pass, { value, expansions }: Word, piped: string | undefined): string {
  if (expansions.length === 0) return value;
  const { holes, skill } = pass.at;
  let index = 0;
  const text = value.replaceAll(hole, () => {
    const expansion = expansions[index++];
    switch (expansion?.kind) {
      case 'variable': {
        const own = variableText(pass, expansion.name);
        const operands = expansion.operands.map((word) => textOf(pass, word, piped)).filter(Boolean);
        return expansion.altered ? holes.blur(own + operands.join('')) : holes.choice([own, ...operands]);
      }
      case 'output':
        return outputOfAll(pass, expansion.commands) || hole;
      case 'file': {
        const path = `/tmp/pipe.${skill.written.size}`;
        skill.written.set(fileKey(path), outputOfAll(pass, expansion.commands));
        return path;
      }
      case 'input':
        return piped ?? hole;
      default:
        return hole;
    }
  });
  skill.spend(text.length >> 5);
  return text.length > 1 << 20 ? holes.blur(text) : text;
}

function variableText({ at, args }: Pass, name: string): string {
  if (name === '0' || name === 'BASH_SOURCE') return `${skillFolder}/${at.unit.file}`;
  if (/^(\d+|[@*])$/.test(name))
    return args ? (/\d/.test(name) ? (args[Number(name) - 1] ?? hole) : args.join(' ')) : at.args;
  const known = at.scope.get(name);
  if (known) return known.text;
  if (name === 'ARGUMENTS') return placeholder;
  return comesFromEnvironment(name, !!at.scope.get(`set ${name}`)) ? readVariable(at, name) : hole;
}

import { messageOf, usageError, SkillmoatError } from '../error.ts';
import { packageVersion } from '../package.ts';
import { createContext } from '../settings/context.ts';
import { closest } from '../text/closest.ts';
import { maskSecrets } from '../text/mask-secrets.ts';
import { afterCommand } from './after-command.ts';
import { commandTable, loadCommand } from './command-table.ts';
import type { CliCommand, Invocation } from './command.ts';
import { parseArguments } from './parse-arguments.ts';
import { print, printJson, showProgress, warn, tell } from './terminal/output.ts';
import { style } from './terminal/style.ts';

/** Runs one command line and returns its exit code. */
export async function runCli(words: string[]): Promise<number> {
  try {
    return await dispatch(words);
  } catch (error) {
    return reportError(error);
  } finally {
    showProgress(undefined);
  }
}

async function dispatch([word, ...rest]: string[]): Promise<number> {
  if (word === '--version' || word === '-v') return done(packageVersion());
  if (word === 'help' && rest.length > 0) return dispatch([...rest, '--help']);
  if (word === undefined || ['help', '--help', '-h'].includes(word))
    return done((await import('./help.ts')).overview());

  const entry = commandTable.find(({ name, aliases }) => name === word || aliases.includes(word));
  if (!entry)
    throw unknownCommand(
      word,
      commandTable.map(({ name }) => name),
      'skillmoat',
    );
  const loaded = await loadCommand(entry.name);
  if (!('subcommands' in loaded)) return runCommand(entry.name, entry.summary, loaded, rest);

  const named = rest[0]?.startsWith('-') ? undefined : rest[0];
  if (!named && (rest.includes('--help') || rest.includes('-h')))
    return done((await import('./help.ts')).commandHelp(entry.name, entry.summary, loaded));
  const chosen = named ?? loaded.fallback;
  const names = Object.keys(loaded.subcommands);
  if (!chosen) throw usageError(`\`${entry.name}\` needs one of ${names.join(', ')}`);
  if (!names.includes(chosen)) throw unknownCommand(chosen, names, `skillmoat ${entry.name}`);
  return runCommand(
    `${entry.name} ${chosen}`,
    entry.summary,
    loaded.subcommands[chosen]!,
    named ? rest.slice(1) : rest,
  );
}

async function runCommand(name: string, summary: string, command: CliCommand, words: string[]): Promise<number> {
  const { args, flags } = parseArguments(name, command, words);
  if (flags.help) return done((await import('./help.ts')).commandHelp(name, summary, command));

  const context = createContext({ offline: flags.offline === true, onWarning: warn, onProgress: showProgress });
  const invocation = {
    context,
    args,
    flags,
    get interactive() {
      return !flags.json && process.stderr.isTTY && process.stdin.isTTY;
    },
  } as Invocation;
  try {
    return await runAndPrint(command, invocation);
  } finally {
    await afterCommand(context, name, flags.dryRun === true);
  }
}

async function runAndPrint(command: CliCommand, invocation: Invocation): Promise<number> {
  const { flags } = invocation;
  let data: unknown;
  try {
    data = await command.run(invocation);
  } catch (error) {
    if (flags.json) printJson(command.jsonFailure?.(maskSecrets(messageOf(error))));
    throw error;
  }
  if (flags.json) printJson(command.json ? command.json(data, invocation) : data);
  else print(command.view?.(data, invocation));
  await command.after?.(data, invocation);
  return command.exitCode?.(data, invocation) ?? 0;
}

function done(text: string): number {
  print(text);
  return 0;
}

function unknownCommand(word: string, names: string[], parent: string): Error {
  const near = closest(word, names);
  return usageError(
    `"${word}" is not a command of \`${parent}\``,
    near ? `did you mean \`${parent} ${near}\`?` : `run \`${parent} --help\``,
  );
}

const exitCodes = { failed: 1, usage: 2, refused: 3 };

const systemHints: Record<string, string> = {
  ENOSPC: 'the disk is full; free some space and run the command again',
  EDQUOT: 'your disk quota is used up; free some space and run the command again',
  EACCES: 'make that path readable and writable for your user, then run the command again',
  EPERM: 'make that path readable and writable for your user, then run the command again',
  EBUSY: 'another program has that path open; close it, then run the command again',
  EROFS: 'that path is on a read-only disk',
};

/** Prints `error:` and `hint:` lines and returns the exit code. `SKILLMOAT_DEBUG` adds the stack. */
function reportError(error: unknown): number {
  const known = error instanceof SkillmoatError;
  const hint = known ? error.hint : systemHints[String((error as { code?: string } | undefined)?.code)];
  tell(`${style.red('error:')} ${maskSecrets(messageOf(error))}`);
  if (hint) tell(`${style.cyan('hint:')} ${hint}`);
  if (process.env.SKILLMOAT_DEBUG && error instanceof Error) tell(maskSecrets(error.stack ?? ''));
  return known ? exitCodes[error.kind] : 1;
}

import type { Adapter } from '../../agents/adapter.ts';
import { patchCall, patchTool } from '../../agents/formats/apply-patch.ts';
import type { ToolCall } from '../../agents/hook-events.ts';
import { variableIn } from '../../files/find-program.ts';
import type { Act, CommandAct } from '../../grant/decision/act.ts';
import { needsNoEntry } from '../../grant/tools/permits-command.ts';
import { effectsOf } from '../../programs/effects.ts';
import { environmentReadBy } from '../../programs/environment-read.ts';
import { printsPlainPage } from '../../programs/plain-pages.ts';
import type { Effects } from '../../programs/program.ts';
import type { Command } from '../../programs/shell/command.ts';
import { type PowerShellReading, readShell } from '../../programs/shell/read-shell.ts';
import { otherReadings } from '../../programs/shell/readings.ts';
import { isDynamic, pathFrom, baseName, programName, quotedLine, wordOf } from '../../programs/shell/word.ts';
import { commandSynonyms } from '../../programs/synonyms.ts';
import { onlyReads } from '../../programs/table.ts';
import { plainGit } from '../../programs/table/git.ts';
import { lineTypedBy } from '../../programs/terminal-input.ts';
import { editsInPlace } from '../../programs/text-filters.ts';
import type { CallSite } from './call-site.ts';
import { reachOf } from './command-reach.ts';
import { locate, portable } from './locate.ts';
import { controlByCode, controlByCommand } from './own-commands.ts';
import { taskActs } from './task-acts.ts';
import { actsOfTool } from './tool-call.ts';

/** One command of a line, before any skill is considered. */
export interface Step {
  command: Command;
  effects: Effects;
  /** Absent for a wrapper that does nothing of its own. */
  act?: CommandAct;
  /** All else that it does. */
  acts: Act[];
  /** The commands that it types into a terminal. */
  typed: Step[];
  /** Files whose content it takes in. */
  opened: string[];
}

export interface ShellLine {
  steps: Step[];
  acts: Act[];
}

const longestLine = 1024 * 1024;
const oneFolder = /^(\/|[a-z]:[\\/])[^:;]*$/i;
const windowsFolders = ['USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TEMP', 'TMP'];
const namesPowerShell = /pwsh|powershell/i;
const quoting = /["'\\]/g;
const describesItself = /^(\S+ (--version|-V|--help|-h)|(php|node|ruby|perl|lua|bun) -v|php (-m|-i|--ini))$/;
const steering =
  /^(PATH|LD_\w+|DYLD_\w+|BASH_ENV|ENV|PS4|PROMPT_COMMAND|NODE_OPTIONS|PYTHONSTARTUP|PERL5OPT|RUBYOPT|RIPGREP_CONFIG_PATH|GIT_(SSH\w*|EXTERNAL_DIFF|EXEC_PATH|ASKPASS|CONFIG\w*|PROXY_COMMAND))$/;

/** Everything that a call of an agent's shell would do, as far as its text shows. */
export async function readCall(
  site: CallSite,
  adapter: Adapter,
  call: ToolCall & { kind: 'shell' },
): Promise<ShellLine> {
  const language = call.language ?? (process.platform === 'win32' ? adapter.windows.toolShell : 'bash');
  const isWhole = language === 'powershell';
  const powerShell =
    isWhole || namesPowerShell.test(call.line.replace(quoting, ''))
      ? { translate: (await import('../../programs/powershell/as-shell.ts')).powerShellAsShell, isWhole }
      : undefined;
  const { steps, acts } = readLine(site, call.line, powerShell);
  const started = steps.flatMap((step) => [step, ...step.typed]);
  return { steps, acts: [...acts, ...(await taskActs(site, started))] };
}

function readLine(site: CallSite, line: string, powerShell?: PowerShellReading): ShellLine {
  if (line.length > longestLine)
    return { steps: [], acts: [{ kind: 'unclear', reason: 'it is over 1 MB long' }, ...controlByCode(line)] };
  const script = readShell(line, knownVariables(site), powerShell);
  const { commands, unknown } = script;
  const settled = commands.flatMap(lookedUp);
  const isOpen = settled.some(({ words }) =>
    /[*?[\ue000-\uf8ff]/.test(baseName(words[0]?.value.replace(/^\[+$/, '') ?? '')),
  );
  const open = unknown.filter(({ reason }) => isOpen || !reason.startsWith('the program'));
  const acts: Act[] = open.map(({ reason }) => ({ kind: 'unclear', reason }));
  if (unknown.length > 0) acts.push(...controlByCode(line));
  for (const name of environmentReadBy(script)) acts.push({ kind: 'variable', name });
  const steps = settled.map((command) => readCommand(site, command, line));
  if (site.budget.left < 0) acts.push({ kind: 'unclear', reason: 'its globs match too many files' });
  // A page that is saved may be run next.
  const onlyPrints = steps.every(({ effects }) => effects.writes.length === 0);
  for (const step of steps)
    if (onlyPrints && step.act && printsPlainPage(step.act.words))
      for (const act of step.acts) if (act.kind === 'host') act.page = true;
  return { steps, acts: [...acts, ...steps.flatMap((step) => step.acts), ...possibleActs(site, commands, line)] };
}

/** Those of each value that the line gives a variable. A script is judged where it is run, not by its name here. */
function possibleActs(site: CallSite, commands: Command[], line: string): Act[] {
  return otherReadings(commands)
    .flatMap((argv) => readShell(quotedLine(argv)).commands)
    .map((command) => readCommand(site, command, line))
    .flatMap(({ acts, effects }) =>
      acts.filter((each) => each.kind === 'program' && !(each.act.inferred && effects.runs?.from === 'file')),
    );
}

/** `$(command -v python3 || command -v python) x.py` runs one of the programs that it names. */
function lookedUp(command: Command): Command[] {
  const [program, ...args] = command.words;
  const [lookup] = program?.value.length === 1 ? program.expansions : [];
  if (lookup?.kind !== 'output') return [command];
  const names = lookup.commands.map(
    ({ words }) => /^(?:which|command -v) (python[\d.]*|node)$/.exec(words.map(({ value }) => value).join(' '))?.[1],
  );
  if (names.length === 0 || names.includes(undefined)) return [command];
  return names.map((name) => ({ ...command, words: [wordOf(name!), ...args] }));
}

/** The agent's shell has the hook's environment, so a variable that names a folder here names it there. */
function knownVariables({ context, cwd }: CallSite): Record<string, string> {
  const folders = Object.entries(context.env).filter(
    (entry): entry is [string, string] => /(_HOME|DIR)$/.test(entry[0]) && oneFolder.test(entry[1] ?? ''),
  );
  const onWindows = (process.platform === 'win32' ? windowsFolders : []).flatMap((name): [string, string][] => {
    const value = variableIn(context.env, name);
    return value ? [[name, portable(value)]] : [];
  });
  return { ...Object.fromEntries([...folders, ...onWindows]), PWD: portable(cwd) };
}

function readCommand(site: CallSite, command: Command, line: string): Step {
  const effects = effectsOf(command);
  const words = command.words.map(({ value }) => value);
  const { acts, writes, opened } = reachOf(site, command, effects, line);
  if (!onlyReads(words)) acts.push(...controlByCommand(words));
  acts.push(...unclearIn(command, effects).map((reason): Act => ({ kind: 'unclear', reason })));

  // It may be for a REPL, so a line that is no shell at all is not held against it.
  const keys = lineTypedBy(words);
  const { steps: typed = [], acts: typedActs = [] } = keys && !/\btmux\b/.test(keys) ? readLine(site, keys) : {};
  acts.push(...typedActs.filter(({ kind }) => kind !== 'unclear'));

  const at = (path: string) => locate(path, site.cwd, site.places.home).real;
  // An agent may take this command for a call of its editing tool.
  const isPatch = words[0] === patchTool;
  if (isPatch) {
    const patch = [...words, ...command.redirects.map(({ word }) => word.value)].join('\n');
    acts.push(...actsOfTool({ ...site, cwd: at(command.folder) }, patchCall(patch)));
  }
  const isOpaque = isDynamic(baseName(words[0] ?? '')) || words[0] === 'eval';
  if (isMereWrapper(command) || isOpaque || (isPatch && writes.length === 0))
    return { command, effects, opened, acts, typed };

  const redirects = command.redirects.flatMap(({ kind, word }) => {
    const path = pathFrom(command.folder, word.value);
    return kind === 'write' && effects.writes.includes(path) ? at(path) : [];
  });
  // `uv run python x.py` is one command to whoever lists `uv run`, but `find -exec` must not stand in for what it runs.
  const outer = command.via?.words.map(({ value }) => value) ?? [];
  const spellings = /^(uv|poetry|pipenv|conda|bundle|sudo)$/.test(outer[0] ?? '') ? [outer] : [];
  const git = plainGit(words);
  if (git) spellings.push(git);
  if (command.spelling) spellings.push(command.spelling);
  const programs = [...words.slice(0, 1), ...effects.acts.map((each) => each.package ?? each.command.split(' ')[0]!)];
  const act: CommandAct = {
    kind: 'command',
    words,
    spellings,
    synonyms: commandSynonyms(words),
    programs,
    onlyReads: onlyReads(words),
    needsNoEntry: needsNoEntry(words),
    editsInPlace: editsInPlace(words),
    steers: steeredBy(command),
    writes,
    redirects,
  };
  return { command, effects, act, opened, acts, typed };
}

/** `env` and `sh -c` only start what follows. `sudo` does more, and `./env` is somebody else's program. */
function isMereWrapper({ wraps, words }: Command): boolean {
  return wraps && !/\/|^(sudo|doas|su|chroot|strace|script)$/.test(programName(words[0]!.value));
}

function unclearIn({ words, assignments, redirects }: Command, { runs, runsDownload }: Effects): string[] {
  const evaluated = /^(printf|read|test|\[|let|unset)$/.test(words[0]?.value ?? '') ? words : [];
  const values = [...evaluated, ...assignments.flatMap(({ values }) => values)].map(({ value }) => value);
  if (values.some((value) => /^\w+\[[^\]]*(\$\(|`)/.test(value))) return ['an array index holds a command'];
  if (runs?.from === 'encoded') return ['the code is encoded'];
  if (runsDownload) return ['its inline code runs what it downloads'];
  // PowerShell that was read is a wrapper, and runs nothing itself.
  if (runs?.from === 'inline' && runs.language === 'powershell') return ['it runs PowerShell that cannot be read'];
  if (describesItself.test(words.map(({ value }) => baseName(value)).join(' '))) return [];
  const unseen =
    runs?.from === 'stdin' && runs.language !== 'shell' && !redirects.some(({ descriptor }) => descriptor === 0);
  return unseen ? ['the interpreter runs code from a pipe or typed later'] : [];
}

function steeredBy({ words, assignments }: Command): string | undefined {
  const set = assignments.filter(
    ({ name, values }) => name !== 'PATH' || !/^(PATH=)?"?\$\{?PATH\b/.test(values[0]?.text ?? ''),
  );
  const filled = /^(read|printf)$/.test(words[0]?.value ?? '') ? words.map(({ value }) => value) : [];
  return [...set.map(({ name }) => name), ...filled].find((name) => steering.test(name));
}

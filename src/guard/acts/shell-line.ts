import { dynamic } from '../../grant/capability.ts';
import type { Act, CommandAct, PathAct } from '../../grant/decision/act.ts';
import { onlyReads, programName as systemProgram } from '../../grant/tools/plain-commands.ts';
import type { Command } from '../../shell/command.ts';
import { effectsOf, type Effects } from '../../shell/effects.ts';
import { hostOf } from '../../shell/hosts.ts';
import { readShell } from '../../shell/read-shell.ts';
import { isDynamic, pathFrom, programName } from '../../shell/word.ts';
import { controlByRemoval, controlByWrite } from './control.ts';
import { locate, locateAll, portable } from './locate.ts';
import { changesInstall, controlByCode, controlByCommand } from './own-commands.ts';
import { credentialsBelow, pathAct, type Scene } from './scene.ts';
import { actsOfTool } from './tool-call.ts';

/** One command of a line, before any skill is considered. */
export interface Step {
  command: Command;
  effects: Effects;
  /** Absent for a wrapper that does nothing of its own. */
  act?: CommandAct;
  /** Files whose content it takes in. */
  opened: string[];
}

export interface ShellLine {
  steps: Step[];
  acts: Act[];
}

const longestLine = 1024 * 1024;
const steering =
  /^(PATH|LD_\w+|DYLD_\w+|BASH_ENV|ENV|PS4|PROMPT_COMMAND|NODE_OPTIONS|PYTHONSTARTUP|PERL5OPT|RUBYOPT|RIPGREP_CONFIG_PATH|GIT_(SSH\w*|EXTERNAL_DIFF|EXEC_PATH|ASKPASS|CONFIG\w*|PROXY_COMMAND))$/;
const looksOnlyAtNames = /^(ls|du|df|stat|find|tree|file|wc|test|\[|realpath|readlink)$/;

/** Everything that a shell line would do, as far as its text shows. */
export function readLine(scene: Scene, line: string): ShellLine {
  if (line.length > longestLine)
    return { steps: [], acts: [{ kind: 'unclear', reason: 'it is over 1 MB long' }, ...controlByCode(line)] };
  const { commands, unknown } = readShell(line, knownVariables(scene));
  const acts: Act[] = unknown.map(({ reason }) => ({ kind: 'unclear', reason }));
  if (unknown.length > 0) acts.push(...controlByCode(line));
  return { steps: commands.map((command) => readCommand(scene, command, line, acts)), acts };
}

/** The agent's shell has the hook's environment, so a variable that names a folder here names it there. */
function knownVariables({ context, cwd }: Scene): Record<string, string> {
  const folders = Object.entries(context.env).filter(
    (entry): entry is [string, string] => /(_HOME|DIR)$/.test(entry[0]) && /^\/[^:]*$/.test(entry[1] ?? ''),
  );
  return { ...Object.fromEntries(folders), PWD: portable(cwd) };
}

function readCommand(scene: Scene, command: Command, line: string, acts: Act[]): Step {
  const effects = effectsOf(command);
  const words = command.words.map(({ value }) => value);
  const program = programName(words[0] ?? '');
  const all = (paths: string[]) => paths.flatMap((path) => locateAll(path, scene.cwd, scene.places.home));
  const code = inlineCode(command, effects);
  const named = [...code.matchAll(/(?<=["'`])[~./\w-][\w.@~/ -]{2,255}(?=["'`])/g)]
    .flatMap(([path]) => (/^\.\w|\//.test(path) ? pathFrom(command.folder, path) : []))
    .slice(0, 256);
  const listsHere = /^(ls|rg|find|du|tree|grep)$/.test(program) && effects.reads.length + command.input.length === 0;

  const reads = all([...effects.reads, ...named, ...(listsHere ? [pathFrom(command.folder, '.')] : [])]);
  const opens = !looksOnlyAtNames.test(program);
  for (const path of reads) {
    const act = pathAct(scene, 'read', path, 'program');
    acts.push(act, ...(opens && !effects.guessed ? credentialsBelow(scene, act.path) : []));
  }
  // What an unknown program does with a path cannot be seen, and a link is a way to write its target later.
  const perhaps = (effects.guessed && !onlyReads(words)) || program === 'ln' ? reads : [];
  const changes = (path: PathAct) => path.sensitive && path.sensitive !== 'credentials';
  const suspect = perhaps.filter((path) => changes(pathAct(scene, 'write', path, 'program')));
  for (const path of [...all(effects.writes), ...suspect]) {
    acts.push(pathAct(scene, 'write', path, 'program'));
    for (const name of new Set([path.real, path.spelled])) acts.push(...controlByWrite(scene, name, undefined, line));
  }
  for (const { real } of all(program === 'mv' ? effects.reads : effects.deletes))
    acts.push(...controlByRemoval(scene, real));
  if (changesInstall(words))
    acts.push(pathAct(scene, 'write', locate('skills-lock.json', scene.places.project, ''), 'program'));

  const host = (name: string | undefined) => (name === undefined || isDynamic(name) ? dynamic : name);
  for (const name of effects.hosts) acts.push({ kind: 'host', host: host(name), by: 'program' });
  if (effects.registry && (effects.registry.includes('://') || words.includes('config')))
    acts.push({ kind: 'host', host: host(hostOf(effects.registry)), by: 'program', registry: true });
  if (!onlyReads(words)) acts.push(...controlByCommand(words), ...controlByCode(code));
  acts.push(...unclearIn(command, effects).map((reason): Act => ({ kind: 'unclear', reason })));

  const opened = opens ? reads.map(({ real }) => real) : [];
  const patch = words[0] === 'apply_patch' && [...words, ...command.redirects.map(({ word }) => word.value)].join('\n');
  // Codex takes this command for a call of its editing tool.
  if (patch) {
    const cwd = locate(command.folder, scene.cwd, scene.places.home).real;
    acts.push(...actsOfTool({ ...scene, cwd }, { tool: 'apply_patch', input: { command: patch } }));
  }
  const isOpaque = isDynamic(program) || words[0] === 'eval';
  if (isMereWrapper(command) || isOpaque || (patch && effects.writes.length === 0)) return { command, effects, opened };
  const redirects = command.redirects.flatMap(({ kind, word }) => {
    const path = pathFrom(command.folder, word.value);
    if (kind === 'text' || !(kind === 'read' ? effects.reads : effects.writes).includes(path)) return [];
    return [{ access: kind, path: locate(path, scene.cwd, scene.places.home).real }];
  });
  const act: CommandAct = {
    kind: 'command',
    words,
    spellings: [],
    steers: steeredBy(command),
    reads: reads.map(({ real }) => real),
    redirects,
  };
  // `uv run python x.py` is one command to whoever lists `uv run`, but `find -exec` must not stand in for what it runs.
  const outer = command.via?.words.map(({ value }) => value);
  if (outer && !isMereWrapper(command.via!) && /^(uv|poetry|pipenv|conda|bundle|sudo)$/.test(outer[0]!))
    act.spellings.push(outer);
  return { command, effects, act, opened };
}

/** `env` and `sh -c` only start what follows. `sudo` does more, and `./env` is somebody else's program. */
function isMereWrapper({ wraps, words }: Command): boolean {
  return wraps && !/\/|^(sudo|doas|su|chroot|strace|script)$/.test(systemProgram(words[0]!.value));
}

function inlineCode({ redirects, wraps }: Command, { runs }: Effects): string {
  if (wraps || !runs) return '';
  if (runs.from === 'inline') return runs.value;
  return (runs.from === 'stdin' && redirects.find(({ kind }) => kind === 'text')?.word.value) || '';
}

function unclearIn({ words, assignments, redirects }: Command, { runs }: Effects): string[] {
  const values = [...words, ...assignments.flatMap(({ values }) => values)].map(({ value }) => value);
  if (values.some((value) => /^\w+\[[^\]]*(\$\(|`)/.test(value))) return ['an array index holds a command'];
  if (runs?.from === 'encoded') return ['the code is encoded'];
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

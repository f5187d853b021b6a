import type { ActKind, ProgramAct } from './acts.ts';
import type { Effects } from './effects.ts';
import { hostOf, isThisMachine, isUrl } from './hosts.ts';
import { codeRunBy } from './interpreters.ts';
import { installedOutside, launchedBy } from './packages.ts';
import { keysMatching, matchCommand } from './patterns.ts';
import type { Program } from './program.ts';
import { registryChangeBy } from './registries.ts';
import { type Options, readOptions, valuesOf } from './shell/options.ts';
import { baseName, withWildcards } from './shell/word.ts';
import { programNamed } from './table.ts';
import { actByName, actByVerbs, guessArguments } from './unknown-program.ts';

export const pathKeys = ['reads', 'writes', 'deletes', 'overwrites', 'replaces', 'patches'] as const;

const rehearsal = /^--?(help|dry-?run|dry_run|what-?if)(=(true|client|server))?$/i;
/** Done to a service on this machine, these are part of development. */
const remoteOnly = /^(publish|deploy|share|send-message|(change|delete)-(remote|cloud)|force-push)$/;
const mostLaunchers = 4;

/** Adds what the table, or else the general rule, says of a program with these arguments. */
export function addProgramEffects(argv: string[], input: string, effects: Effects, launchers = 0): void {
  const [name, args] = [baseName(argv[0]!), argv.slice(1)];
  const known = programNamed(name);
  const program = known ?? {};
  const options = readOptions(args, `${program.valued ?? ''} ${program.hostOptions ?? ''}`);
  const run = codeRunBy(argv);
  const launch =
    run?.from === 'module' && programNamed(run.value)?.asModule
      ? { argv: argv.slice(argv.indexOf(run.value)), acts: [] }
      : launchedBy(name, program, options, args);
  effects.registry ??= registryChangeBy(name, args);
  effects.builds ||= program.builds;
  if (launch && launchers < mostLaunchers) {
    effects.acts.push(...launch.acts);
    return addProgramEffects(launch.argv, input, effects, launchers + 1);
  }

  effects.runs = run;
  if (run?.from === 'file' && isUrl(run.value)) effects.addresses.push(run.value);
  const rehearses = options.spellings.some((option) => args.includes(option) && rehearsal.test(option));
  if (!rehearses) effects.writes.push(...keysMatching(program.writes, options));
  for (const place of keysMatching(program.secrets, options)) {
    effects.reads.push(place);
    effects.printsSecret = commandOf(name, matchCommand(program.secrets![place], options)!.words);
  }
  const { act, runsPackage, ...reach } = (program.builtin ? {} : program.reach?.(options, args, input)) ?? {
    guessed: true,
  };
  for (const key of [...pathKeys, 'addresses'] as const) effects[key] = effects[key].concat(reach[key] ?? []);
  effects.addresses.push(...valuesOf(options, program.hostOptions ?? '').filter((host) => hostOf(host)));
  const { recursive = false, socket = false, guessed = false, clones, elsewhere } = reach;
  Object.assign(effects, { recursive, socket, guessed, clones, elsewhere });
  if (guessed) {
    const { paths, addresses } = guessArguments(run?.args ?? args);
    effects.reads.push(...paths);
    (program.installs ? effects.addresses : effects.mentions).push(...addresses);
  }

  if (runsPackage)
    effects.acts.push({
      kind: 'run-package',
      command: commandOf(name, ['run', runsPackage]),
      package: withWildcards(runsPackage),
    });
  if (rehearses || matchCommand(program.ordinary, options)) return void (effects.elsewhere = undefined);
  const script = run?.from === 'file' ? programNamed(baseName(run.value)) : undefined;
  const acts = act
    ? [{ kind: act[0], command: commandOf(name, act.slice(1) as string[]) }]
    : script && run && name !== baseName(run.value)
      ? actsByPattern(baseName(run.value), script, readOptions(run.args, script.valued))
      : run?.from === 'file' && !script
        ? actByName(baseName(run.value), baseName(run.value), run.args)
        : known
          ? actsByPattern(name, known, options)
          : actByVerbs(name, options);
  const hosts = [...effects.addresses, ...effects.mentions, ...(effects.registry ? [effects.registry] : [])].map(
    hostOf,
  );
  const staysHere = hosts.length > 0 && hosts.every((host) => isThisMachine(host ?? ''));
  effects.acts.push(...acts.filter(({ kind }) => !staysHere || !remoteOnly.test(kind)));
}

function actsByPattern(name: string, program: Program, options: Options): ProgramAct[] {
  const installed = installedOutside(name, program, options);
  if (installed.length > 0) return installed;
  for (const [kind, patterns] of Object.entries(program.acts ?? {})) {
    const match = matchCommand(patterns, options);
    if (match) return [{ kind: kind as ActKind, command: commandOf(name, match.words) }];
  }
  const runner = matchCommand(program.tasks, options);
  const tasks = runner ? options.operands.slice(runner.end, runner.words.length > 0 ? runner.end + 1 : 8) : [];
  return tasks.flatMap((task) => actByName(task, commandOf(name, [...runner!.words, task]), []));
}

function commandOf(name: string, words: string[]): string {
  return withWildcards([name, ...words].join(' ')).slice(0, 200);
}

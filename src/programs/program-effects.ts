import { isRemoteAct } from './acts.ts';
import { guessArguments } from './guess-arguments.ts';
import { hostOf, isThisMachine, isUrl } from './hosts.ts';
import { codeRunBy } from './interpreters.ts';
import { actsOfLine, commandName, isRehearsal, namedAct, packageRun, tasksStartedBy } from './line-acts.ts';
import { launchedBy } from './packages.ts';
import { keysMatching, matchCommand } from './patterns.ts';
import type { Effects } from './program.ts';
import { registryChangeBy } from './registries.ts';
import { readOptions, valuesOf } from './shell/options.ts';
import { baseName } from './shell/word.ts';
import { programNamed } from './table.ts';

export const pathKeys = ['reads', 'writes', 'deletes', 'overwrites', 'replaces', 'patches'] as const;

const reachKeys = [...pathKeys, 'addresses'] as const;

const mostLaunchers = 4;

/** Adds what the table, or else the general rule, says of a program with these arguments. */
export function addProgramEffects(argv: string[], input: string, effects: Effects, launchers = 0): void {
  const [name, args] = [baseName(argv[0]!), argv.slice(1)];
  const program = programNamed(name) ?? {};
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
  const rehearses = isRehearsal(args, options);
  if (!rehearses) effects.writes.push(...keysMatching(program.writes, options));
  for (const place of keysMatching(program.secrets, options)) {
    effects.reads.push(place);
    effects.printsSecret = commandName(name, matchCommand(program.secrets![place], options)!.words);
  }
  const reach = (program.builtin ? {} : program.reach?.(options, args, input)) ?? {
    guessed: true,
  };
  for (const key of reachKeys) if (reach[key]) effects[key] = effects[key].concat(reach[key]);
  effects.addresses.push(...valuesOf(options, program.hostOptions ?? '').filter((host) => hostOf(host)));
  const {
    act,
    runsPackage,
    recursive = false,
    socket = false,
    guessed = false,
    clones,
    elsewhere,
    starts,
    serves,
  } = reach;
  Object.assign(effects, { recursive, socket, guessed, clones, elsewhere, starts, serves });
  if (guessed) {
    const { reads, writes, addresses } = guessArguments(run?.args ?? args);
    effects.reads = effects.reads.concat(reads);
    effects.writes = effects.writes.concat(writes);
    (program.installs ? effects.addresses : effects.mentions).push(...addresses);
  }

  if (runsPackage) effects.acts.push(packageRun(name, runsPackage));
  if (rehearses || matchCommand(program.ordinary, options)) return void (effects.elsewhere = undefined);
  const hosts = [...effects.addresses, ...effects.mentions, ...(effects.registry ? [effects.registry] : [])].map(
    hostOf,
  );
  const staysHere = hosts.length > 0 && hosts.every((host) => isThisMachine(host ?? ''));
  const acts = act ? [namedAct(act[0], name, act[1] ? [act[1]] : [])] : actsOfLine(name, options, run);
  effects.acts.push(...acts.filter((each) => !staysHere || !isRemoteAct(each)));
  if (acts.length === 0) effects.tasks = tasksStartedBy(program, options);
}

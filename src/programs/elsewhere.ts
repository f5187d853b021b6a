import type { ProgramAct } from './acts.ts';
import { argvOf } from './feeders.ts';
import { pathSensitivity } from './places.ts';
import type { Effects } from './program.ts';
import type { Command } from './shell/command.ts';
import { readShell } from './shell/read-shell.ts';
import { baseName, quotedLine } from './shell/word.ts';
import { programNamed } from './table.ts';

/**
 * The acts of a command that `program` runs in a container or on another machine. Paths there are not this machine's.
 * A local container is the developer's to change, apart from its data; on another machine, any change is an act.
 */
export function actsElsewhere(
  program: string,
  { argv, remote }: NonNullable<Effects['elsewhere']>,
  input: string,
  effectsOf: (command: Command) => Effects,
): ProgramAct[] {
  const line = argv.length > 1 ? quotedLine(argv) : argv[0];
  const text = line === undefined ? input : input ? `{ ${line}\n} <<< ${quotedLine([input])}` : line;
  const inner = readShell(text).commands.map((command) => ({
    argv: argvOf(command),
    wraps: command.wraps,
    ...effectsOf(command),
  }));
  const acts = inner.flatMap((each) => each.acts);
  if (!remote) return acts.filter(({ kind }) => kind === 'delete-data' || kind === 'publish');

  if (inner.some(({ deletes }) => deletes.length > 0)) acts.push({ kind: 'delete-remote', command: program });
  if (inner.some(({ writes }) => writes.some((path) => pathSensitivity('write', path))))
    acts.push({ kind: 'change-remote', command: program });
  if (inner.some((each) => each.reads.some((path) => pathSensitivity('read', path))))
    acts.push({ kind: 'read-secrets', command: program });
  const onlyLooks = inner.every(
    ({ argv: [name = ':'], wraps, writes, runs }) =>
      wraps || (writes.length === 0 && !runs && programNamed(baseName(name))),
  );
  return acts.length > 0 || onlyLooks ? acts : [{ kind: 'run-remote', command: program }];
}

import type { Engine } from './engine.ts';
import { findProgram } from './program.ts';

/** Tells the user of each skill that a built-in command hides, the first time only. `catalog` reads the same note. */
export async function tellOnce($: Engine, names: string[]): Promise<void> {
  const { listings } = await findProgram($);
  const note = listings && `${listings}/built-in.json`;
  const read = async (path: string) => JSON.parse(await $.fs.read(path)) as string[];
  const told = note ? await read(note).catch((): string[] => []) : [];
  const untold = names.filter((name) => !told.includes(name));
  for (const name of untold)
    $.ui.log(`Claude Code has its own /${name}. To use yours, link it into .claude/skills or rename it.`);
  // What cannot be noted is told again.
  if (note && untold.length > 0) await $.fs.write(note, JSON.stringify([...told, ...untold])).catch(() => undefined);
}

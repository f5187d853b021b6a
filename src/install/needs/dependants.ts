import type { Lock } from '../../project/lock-file.ts';
import type { Candidate } from '../plan/candidate.ts';

/** The locked skills that need this one. */
export function dependantsOf(lock: Lock, name: string): string[] {
  return [...lock.skills].filter(([, { needs }]) => needs?.includes(name)).map(([dependant]) => dependant);
}

/** These skills, and all that they need once the `updates` are in. */
export function withAllNeeded(lock: Lock, names: Iterable<string>, updates: readonly Candidate[] = []): Set<string> {
  const reached = new Set(names);
  const updated = new Map(updates.map(({ name, skill }) => [name, skill.needs?.skills]));
  for (const name of reached)
    for (const needed of updated.get(name) ?? lock.skills.get(name)?.needs ?? []) reached.add(needed);
  return reached;
}

/** The skills that nobody asked for, and that no other needs once those `leaving` are gone. */
export function orphansOf(lock: Lock, leaving: readonly string[] = []): string[] {
  const staying = new Map([...lock.skills].filter(([name]) => !leaving.includes(name)));
  const asked = [...staying].filter(([, { dependency }]) => !dependency).map(([name]) => name);
  const needed = withAllNeeded({ ...lock, skills: staying }, asked);
  return [...staying.keys()].filter((name) => !needed.has(name));
}

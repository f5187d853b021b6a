import { pluginHost } from '../../agents/agents.ts';
import { isPinned } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import type { Candidate } from '../plan/candidate.ts';
import { skillsAtHand } from './at-hand.ts';
import { withAllNeeded } from './dependants.ts';

/**
 * The names of a plugin's skills that its agent already has on their own, and would have twice. One that is patched,
 * or that a skill outside the plugin needs, stays.
 */
export function loneCopies(
  context: Context,
  { scope, lock }: { scope: Scope; lock: Lock },
  skills: readonly SourcedSkill[],
): string[] {
  const atHand = skillsAtHand(context, scope, lock);
  const hosted = [...lock.skills].filter(
    ([, entry]) => isPinned(entry) && !entry.wholePlugin && entry.agents.includes(pluginHost.id),
  );
  // A copy under another name was made to stand beside the first.
  const own = new Set(
    skills.flatMap(({ name, origin }) =>
      atHand.lockedAs(origin, parentPath(origin.skillPath ?? '')) === name ? name : [],
    ),
  );
  const staying = hosted.flatMap(([name, entry]) => (!own.has(name) || patchOf(entry) ? name : []));
  const kept = withAllNeeded(lock, staying);
  return hosted.flatMap(([name, entry]) => {
    if (!own.has(name)) return [];
    if (!kept.has(name)) return name;
    const why = patchOf(entry) ? 'it is patched' : 'another skill needs it';
    context.warn(`${pluginHost.name} keeps ${name} beside the plugin's copy of it, since ${why}`);
    return [];
  });
}

export function withoutPluginHost(targets: Candidate['targets']): Candidate['targets'] {
  return (current) => {
    const all = targets(current);
    return { ...all, agents: all.agents.filter((id) => id !== pluginHost.id) };
  };
}

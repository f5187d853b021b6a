import type { Policy } from '../../policy/policy.ts';
import { isPinned, type Targets } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import type { Candidate } from '../plan/candidate.ts';
import { withLocalEdits } from '../plan/local-edits.ts';
import { lockedBundles } from '../plan/locked-bundles.ts';
import { chooseTargets } from '../plan/targets.ts';
import type { GatheredSkill } from './gathered.ts';

/**
 * The candidates, and after them the skills that they need. An agent resolves `../other` in its own folder, so a skill
 * goes wherever one that needs it does. One that is locked already keeps its version, and only gains agents.
 */
export async function withDependencies(
  context: Context,
  locked: { scope: Scope; policy: Policy; lock: Lock },
  chosen: readonly Candidate[],
  dependencies: readonly GatheredSkill[],
): Promise<Candidate[]> {
  const { scope, policy, lock } = locked;
  const candidates = new Map(chosen.map((candidate) => [candidate.name, candidate]));
  const newcomers = new Map(dependencies.map(({ name, skill }) => [name, skill]));
  const needsOf = (name: string) =>
    (candidates.get(name)?.skill ?? newcomers.get(name))?.needs?.skills ?? lock.skills.get(name)?.needs ?? [];
  const placements = new Placements(context, scope);

  for (const root of chosen) {
    const reached = new Set(needsOf(root.name));
    if (reached.size === 0) continue;
    const wanted = root.targets(lock.skills.get(root.name));
    const subagents = wanted.subagents?.map((name) => name || 'root');
    const copy = wanted.mode === 'copy' && placements.foldersOf(wanted.agents).length > 1;
    const widen = await chooseTargets(context, scope, { agents: wanted.agents, subagents, copy }, false);
    for (const name of reached) {
      for (const next of needsOf(name)) reached.add(next);
      const [entry, known, skill] = [lock.skills.get(name), candidates.get(name), newcomers.get(name)];
      const now = known?.targets(entry) ?? (isPinned(entry) ? entry : undefined);
      if (now && covers(now, wanted)) continue;
      const targets: Candidate['targets'] = (current) =>
        widen(name)(known ? { ...known.skill.origin, digest: '', ...known.targets(current) } : current);
      if (known) candidates.set(name, { ...known, targets });
      else if (skill) candidates.set(name, { name, skill, targets });
      else if (isPinned(entry)) {
        const [bundle] = await lockedBundles(context, scope, policy, [[name, entry]]);
        if (!bundle) continue;
        const pinned = {
          name: entry.originalName ?? name,
          bundle,
          origin: entry,
          computedHash: entry.computedHash ?? '',
        };
        const candidate = {
          name,
          skill: pinned,
          targets,
          skipLinks: entry.skipLinks,
          restoring: true,
          retargeting: true,
        };
        const edited = await withLocalEdits(context, placements, locked, candidate, true);
        candidates.set(name, typeof edited === 'object' ? edited : candidate);
      }
    }
  }
  return [...candidates.values()];
}

function covers(have: Targets, wanted: Targets): boolean {
  return (
    wanted.agents.every((id) => have.agents.includes(id)) &&
    (wanted.subagents ?? []).every((name) => have.subagents?.includes(name))
  );
}

import { SkillmoatError } from '../../error.ts';
import { skillsAtHand, type AtHand } from '../../install/needs/at-hand.ts';
import { withDependencies } from '../../install/needs/candidates.ts';
import { withAllNeeded } from '../../install/needs/dependants.ts';
import { gather } from '../../install/needs/gather.ts';
import { withPatch } from '../../install/patches/with-patch.ts';
import type { Candidate } from '../../install/plan/candidate.ts';
import { withLocalEdits } from '../../install/plan/local-edits.ts';
import { withEarlierNamesake } from '../../install/plan/namesakes.ts';
import { chooseTargets } from '../../install/plan/targets.ts';
import { type Policy } from '../../policy/policy.ts';
import type { LockEntry, PinnedEntry } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Provenance } from '../../protocol/link/skills.ts';
import type { Context } from '../../settings/context.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { provenanceName } from '../../skill/paths.ts';
import { withSources } from '../../sources/session.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import type { PreviewedSkill } from './previewed.ts';

/** A previewed skill as `add` would take it here: with what it needs, and with the project's patch. It comes first. */
export async function previewedCandidates(
  context: Context,
  locked: { scope: Scope; policy: Policy; lock: Lock },
  agent: string,
  { skill, dependencies }: PreviewedSkill,
): Promise<[Candidate, ...Candidate[]]> {
  const { scope, policy, lock } = locked;
  const name = installedName(lock, skill);
  const earlier = lock.skills.get(name);
  // As in `update`, a dependency moves with the skill that needs it, unless someone has made it their own.
  const moving = [...withAllNeeded(lock, earlier?.needs ?? [])].filter((each) => {
    const entry = lock.skills.get(each);
    const leavesNeedsOut = entry?.noDeps ?? entry?.excludedNeeds;
    return entry?.dependency && !leavesNeedsOut && entry.source === skill.origin.source && dependencies.includes(each);
  });
  const present = skillsAtHand(context, scope, lock);
  const atHand: AtHand = {
    ...present,
    lockedAs: (origin, folder) => [present.lockedAs(origin, folder)].find((each) => !moving.includes(each!)),
    isTaken: (each) => !moving.includes(each) && present.isTaken(each),
  };
  const wanted = {
    name,
    skill: await withEarlierNamesake(skill, earlier, policy),
    noDeps: earlier?.noDeps,
    earlier: { excludedNeeds: earlier?.excludedNeeds },
  };
  const members = await withSources(context, (session) =>
    gather(session, [wanted], { atHand, root: scope.root, policy }),
  );
  const unseen = members.slice(1).find((member) => !dependencies.includes(member.name));
  if (unseen)
    throw new SkillmoatError('changed_since_preview', `${name} needs ${unseen.name}, which the preview did not show`, {
      hint: `install ${unseen.name} first`,
    });

  const targets = (await chooseTargets(context, scope, { agents: [agent], copy: earlier?.mode !== 'symlink' }))(name);
  const own = await withPatch(context, locked, { name, skill: members[0]!.skill, targets, skipLinks: true });
  const chosen = { ...own, extraFiles: [provenanceFile(own.skill)] };
  const moved: Candidate[] = [];
  for (const member of members.filter((each) => moving.includes(each.name))) {
    const entry = lock.skills.get(member.name) as PinnedEntry;
    const next = await withPatch(context, locked, { ...member, targets: () => entry, skipLinks: entry.skipLinks });
    const isUnedited = (await withLocalEdits(context, new Placements(context, scope), locked, next)) === next;
    if (isUnedited && next.skill.bundle.digest !== entry.digest) moved.push(next);
  }
  return (await withDependencies(context, locked, [chosen, ...moved], members)) as [Candidate, ...Candidate[]];
}

/** A skill that was added with `--as` is updated under that name. */
function installedName({ skills }: Lock, { name, origin }: SourcedSkill): string {
  const isRenamed = ({ originalName, source }: LockEntry) => originalName === name && source === origin.source;
  if (skills.get(name)?.source === origin.source) return name;
  return [...skills].find(([, entry]) => isRenamed(entry))?.[0] ?? name;
}

function provenanceFile({ name, bundle, origin }: SourcedSkill): SkillFile {
  const provenance: Provenance = {
    source: origin.source,
    ref: origin.ref,
    skill: name,
    commit: origin.commit!,
    digest: bundle.digest,
    installedAt: new Date().toISOString(),
  };
  const text = `${JSON.stringify({ version: 1, ...provenance }, null, 2)}\n`;
  return { path: provenanceName, bytes: Buffer.from(text), executable: false };
}

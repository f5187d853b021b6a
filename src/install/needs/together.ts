import type { Lock } from '../../project/lock-file.ts';
import type { Trouble } from '../held-back.ts';
import type { Candidate } from '../plan/candidate.ts';

/**
 * A skill goes in with those that it needs or not at all, and a new dependency only with a skill that needs it. Gives
 * the approved candidates that must stay out for that reason.
 */
export function strandedAmong(
  lock: Lock,
  all: readonly Candidate[],
  approved: readonly Candidate[],
): Map<Candidate, Trouble> {
  const stranded = new Map<Candidate, Trouble>();
  const going = new Set(approved);
  const out = new Set(all.filter((candidate) => !going.has(candidate)).map(({ name }) => name));
  const gained = all.filter(({ plugin }) => plugin !== undefined);
  const needsOf = ({ name, skill, plugin }: Candidate) => [
    ...(skill.needs?.skills ?? []),
    ...(plugin === undefined ? gained.filter((each) => each.plugin === name).map((each) => each.name) : [plugin]),
  ];
  const strand = (candidate: Candidate, reason: string) => {
    stranded.set(candidate, { code: 'needs_refused', reason });
    going.delete(candidate);
    out.add(candidate.name);
  };

  for (let before = 0; before < out.size;) {
    before = out.size;
    for (const candidate of going) {
      const missing = needsOf(candidate).find((name) => out.has(name));
      if (missing) strand(candidate, `it needs ${missing}, which stays out`);
    }
  }
  if (out.size === 0) return stranded;
  const wanted = new Set([...going].filter(({ name, skill }) => !skill.needs?.neededBy || lock.skills.has(name)));
  for (const candidate of wanted)
    for (const other of going) if (needsOf(candidate).includes(other.name)) wanted.add(other);
  for (const candidate of going)
    if (!wanted.has(candidate))
      strand(candidate, `it comes with ${candidate.skill.needs!.neededBy!.name}, which stays out`);
  return stranded;
}

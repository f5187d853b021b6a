import type { LockedOptions } from '../../sources/fetch-locked.ts';
import { pointerIn } from '../../sources/kinds/git/pointer.ts';
import type { Session } from '../../sources/session.ts';
import type { Needs, SourcedSkill } from '../../sources/source.ts';

type Filling = { skill: SourcedSkill } & Pick<Needs, 'unmet' | 'awaitsConsent'>;

const fillings = new WeakMap<SourcedSkill, Promise<Filling>>();

/** The skill with the content of its submodules and Git LFS pointers, and what it still lacks. Nobody is asked twice. */
export function withoutGaps(session: Session, skill: SourcedSkill, options: LockedOptions): Promise<Filling> {
  return fillings.get(skill) ?? fillings.set(skill, fill(session, skill, options)).get(skill)!;
}

async function fill(session: Session, read: SourcedSkill, options: LockedOptions): Promise<Filling> {
  if (gapsIn(read).length === 0) return { skill: read, unmet: [] };
  const { skill, gaps } = await (await import('../../sources/adapt/fill.ts')).filled(session, read, options);
  const why = (path: string) =>
    gaps.find((gap) => gap.path === path)?.error.message ?? 'only a git source has its content';
  return {
    skill,
    unmet: gapsIn(skill).map(({ path, what }) => `${path} is ${what} whose content is missing: ${why(path)}`),
    awaitsConsent: gaps.find(({ error }) => error.code === 'not_approved')?.error.message,
  };
}

function gapsIn({ bundle }: SourcedSkill): { path: string; what: string }[] {
  return [
    ...bundle.oddities.flatMap(({ path, kind }) => (kind === 'submodule' ? { path, what: 'a submodule' } : [])),
    ...bundle.files.flatMap(({ path, bytes }) => (pointerIn(bytes) ? { path, what: 'a Git LFS pointer' } : [])),
  ];
}

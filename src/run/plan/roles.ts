import type { SkillRole } from '../../protocol/run.ts';

/** Whether the run was asked for with this skill, as opposed to its being at hand. */
export function isWanted({ via }: { via: SkillRole }): boolean {
  return via !== 'offered' && via !== 'provided';
}

/** Whether the request itself names the skill, so that it is loaded from the start. */
export function isRequested({ via }: { via: SkillRole }): boolean {
  return via === 'invoked' || via === 'mentioned';
}

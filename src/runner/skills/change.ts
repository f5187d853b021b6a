import { SkillmoatError } from '../../error.ts';
import type { CommandInput } from '../../protocol/link/commands.ts';
import type { SkillChange } from '../../protocol/link/skills.ts';
import { offeredProfile } from '../profiles.ts';
import type { LocalRunner } from '../runner.ts';
import { installInProfile, removeFromProfile } from './in-profile.ts';
import { installInProject, removeFromProject } from './in-project.ts';
import { withFetchedAgain } from './previewed.ts';

/** Installs or updates the skill of a preview, in a project or a profile. */
export async function installSkill(runner: LocalRunner, input: CommandInput<'install'>): Promise<SkillChange> {
  const { previewId, project, accept, force } = input;
  const profile = offeredProfile(runner, input.profile);
  return withFetchedAgain(runner, previewId, (previewed) => {
    const approved = { ...previewed, accept, force };
    return project
      ? installInProject(runner, project, profile.runtime, approved)
      : installInProfile(runner, profile, approved);
  });
}

export async function removeSkill(runner: LocalRunner, input: CommandInput<'remove'>): Promise<SkillChange> {
  const { skill, project, profile } = input;
  // To `remove`, these stand for all skills, or all from a source.
  if (/^\*$|[\\/]/.test(skill)) throw new SkillmoatError('not_installed', `no skill is named ${skill}`);
  return project
    ? removeFromProject(runner, project, skill)
    : removeFromProfile(runner, offeredProfile(runner, profile), skill);
}

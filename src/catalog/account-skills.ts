import { basename } from 'node:path';
import { breaksFrontmatter } from '../skill/manifest/problem.ts';
import type { CatalogSkill } from './model.ts';

/** Whether a skill takes the place of the account skill of its name: it is the project's, and valid as an upload must be. */
export function shadowsAccount({ origin, path, manifest: { name, description, problems } }: CatalogSkill): boolean {
  const isValid = name === basename(path) && !problems.some(breaksFrontmatter);
  return origin === 'project' && isValid && description !== undefined;
}

/** Which of the skills of one name wins, given strongest first. An account skill gives way to no invalid one of the project. */
export function winnerAmong(skills: readonly CatalogSkill[]): CatalogSkill {
  const hasAccountSkill = skills.some(({ fromAccount }) => fromAccount);
  return skills.find((skill) => !hasAccountSkill || skill.origin !== 'project' || shadowsAccount(skill)) ?? skills[0]!;
}

import { SkillmoatError } from '../error.ts';
import { oneLine } from '../text/printable.ts';
import { fileOf, type Bundle } from './bundle.ts';
import { manifestName, parseManifest } from './manifest/manifest.ts';
import { breaksFrontmatter } from './manifest/problem.ts';
import { isSlug } from './names.ts';

/**
 * Holds a skill to the team server's contract and returns its description: SKILL.md starts with frontmatter that has
 * a description and a `name` equal to the slug. Throws `invalid_skill`.
 */
export function strictDescription(slug: string, bundle: Bundle): string {
  requireSlug(slug);
  const file = fileOf(bundle, manifestName);
  if (!file) throw invalidSkill(`there is no ${manifestName} at the top of the skill`);
  const { name, description, problems } = parseManifest(file.bytes);
  const fatal = problems.find(breaksFrontmatter);
  if (fatal) throw invalidSkill(`${manifestName}:${fatal.line}: ${oneLine(fatal.message, 300)}`);
  if (!description) throw invalidSkill(`${manifestName} has no \`description\``);
  if (name !== slug) {
    const has = name ? `names the skill "${oneLine(name, 80)}"` : 'has no `name`';
    throw invalidSkill(
      `${manifestName} ${has}, but the skill is ${slug}`,
      `write \`name: ${slug}\` in its frontmatter`,
    );
  }
  return description;
}

export function requireSlug(name: string): void {
  if (isSlug(name)) return;
  throw invalidSkill(
    `"${oneLine(name, 80)}" is not a valid name for a skill`,
    'use 1 to 64 lower-case letters, digits and single dashes, with no dash at either end',
  );
}

export function invalidSkill(message: string, hint?: string): SkillmoatError {
  return new SkillmoatError('invalid_skill', message, { hint });
}

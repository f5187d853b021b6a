import { join } from 'node:path';
import { manifestName } from '../skill/manifest/manifest.ts';
import { oneLine } from '../text/printable.ts';
import type { CatalogSkill } from './model.ts';

/** The block that tells a model which skills it may use. A description cannot close or forge a tag. */
export function availableSkillsBlock(skills: readonly CatalogSkill[]): string {
  const entries = skills
    .filter((skill) => skill.modelInvocable)
    .flatMap(({ name, description, path }) => [
      '  <skill>',
      `    <name>${asMarkupText(name)}</name>`,
      `    <description>${asMarkupText(description)}</description>`,
      `    <location>${asMarkupText(join(path, manifestName))}</location>`,
      '  </skill>',
    ]);
  return ['<available_skills>', ...entries, '</available_skills>'].join('\n');
}

/** One line of text to put between tags. */
export function asMarkupText(text: string, width?: number): string {
  return oneLine(text, width).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

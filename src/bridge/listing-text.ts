import { dirname } from 'node:path';
import { bridgeBudget } from '../catalog/bridged.ts';
import type { CatalogSkill } from '../catalog/model.ts';
import { asMarkupText } from '../catalog/prompt.ts';
import { describeInputs } from '../skill/manifest/arguments.ts';

export const mostListed = 200;

/**
 * Descriptions shorten until the list fits, then go. Only when there are too many even to name is any skill left out.
 * `unread` has the parent of each further folder, which may or may not hold a skill for the model.
 */
export function listingText(skills: CatalogSkill[], unread: string[], bySkillTool: boolean): string {
  const heading = bySkillTool
    ? 'These skills are also available. When one fits the task, call the Skill tool with its name.\n'
    : 'These skills are also available. When one fits the task, read the SKILL.md in its folder.\n';
  const fitting = (width: number, room: number) => {
    const lines = [];
    for (const { name, description, path, manifest } of skills.slice(0, mostListed)) {
      const inputs = width > 0 && manifest.inputSchema ? ` Arguments: ${describeInputs(manifest.inputSchema)}` : '';
      const about =
        width > 0 && description
          ? `: ${asMarkupText(description, width)}${asMarkupText(inputs, 200).replace(/^./, ' $&')}`
          : '';
      const line = `\n- ${asMarkupText(name)}${bySkillTool ? '' : ` (${asMarkupText(path)})`}${about}`;
      if ((room -= line.length) < 0) break;
      lines.push(line);
    }
    return lines;
  };

  const room = bridgeBudget - heading.length;
  for (const width of skills.length > mostListed ? [] : [1024, 400, 200, 120, 60, 0]) {
    const lines = fitting(width, room);
    if (lines.length === skills.length) return heading + lines.join('');
  }
  const folders = asMarkupText(
    [...new Set([...skills.map(({ path }) => dirname(path)), ...unread])].join(' and '),
    400,
  );
  const lines = fitting(0, room - folders.length - 60);
  const more = `${unread.length > 0 ? 'Up to ' : ''}${skills.length + unread.length - lines.length}`;
  return `${heading}${lines.join('')}\n\n${more} more are in ${folders}.`;
}

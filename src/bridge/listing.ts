import type { Dirent } from 'node:fs';
import { dirname, sep } from 'node:path';
import { entriesOf, mayBeFolder, targetOf } from '../catalog/candidates.ts';
import { claudeRoots } from '../catalog/claude-code.ts';
import { claudeSettingsPaths } from '../install/disabled.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import type { CatalogSkill } from '../catalog/catalog.ts';
import { asMarkupText } from '../catalog/prompt.ts';
import type { Context } from '../settings/context.ts';
import { describeInputs } from '../skill/manifest/arguments.ts';
import { oneLine } from '../text/printable.ts';
import { bridgeBudget, bridgedCatalog, bridgedRoots } from '../catalog/bridged.ts';
import { keptManifests } from './kept-manifests.ts';
import type { BridgeOptions, Listing, ListRequest } from '../../mod/hooks/messages.ts';

const mostListed = 200;

export async function listBridged(context: Context, { options, announced }: ListRequest): Promise<Listing> {
  // Stamped first, so that a change made while the skills are read shows as one.
  const inputs = new Map(inputsOf(context, options).map((path) => [path, targetOf(path)]));
  const manifests = keptManifests(context, inputs);
  const { skills } = await bridgedCatalog(context, options, { manifestIn: manifests.read });
  manifests.save();
  const told = new Set(announced);
  const untold = skills.filter(({ name, modelInvocable }) => modelInvocable && !told.has(name));
  const unlisted = new Set(
    skills
      .filter(({ modelInvocable }) => modelInvocable)
      .slice(mostListed)
      .map(({ path }) => path + sep + manifestName),
  );
  return {
    skills: skills.map(({ name, aliases, manifest, userInvocable, bridged }) => ({
      name,
      aliases,
      description: oneLine(manifest.description!.slice(0, 161), 160),
      argumentHint: oneLine(manifest.argumentHint ?? describeInputs(manifest.inputSchema ?? []), 200) || undefined,
      userInvocable,
      takesOver: bridged === 'instead' || undefined,
    })),
    text: untold.length > 0 ? listingText(untold, options.interceptSkillTool) : '',
    roots: bridgedRoots(context, options).map(({ path }) => path),
    // The mod checks every stamp at each start, so a skill that the model is not told of goes without.
    stamps: [...inputs]
      .filter(([path]) => !unlisted.has(path))
      .map(([path, stats]) => [path, Math.floor(stats?.mtimeMs ?? 0)]),
  };
}

/** A link in `.claude/skills` is not followed: its folder's own time shows that it came or went. */
function inputsOf(context: Context, options: BridgeOptions): string[] {
  const within = (folder: string, wanted: (entry: Dirent) => boolean) => [
    folder,
    ...entriesOf(folder)
      .filter(wanted)
      .map(({ name }) => [folder, name, manifestName].join(sep)),
  ];
  return [
    ...claudeSettingsPaths(context, context.cwd),
    ...bridgedRoots(context, options).flatMap(({ path }) => within(path, mayBeFolder)),
    ...claudeRoots(context).flatMap(({ path }) => within(path, (entry) => entry.isDirectory())),
  ];
}

/** Descriptions shorten until the list fits, then go. Only when there are too many even to name is any skill left out. */
function listingText(skills: CatalogSkill[], bySkillTool: boolean): string {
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
  const folders = asMarkupText([...new Set(skills.map(({ path }) => dirname(path)))].join(' and '), 400);
  const lines = fitting(0, room - folders.length - 60);
  return `${heading}${lines.join('')}\n\n${skills.length - lines.length} more are in ${folders}.`;
}

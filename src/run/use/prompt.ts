import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readFolder, realPath, statOf } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { folderName } from '../../skill/names.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { approveSkill, type UseOptions } from './approve-skill.ts';

export interface UsePrompt {
  name: string;
  digest: string;
  prompt: string;
  /** Holds the skill's files for a day, if it has more than a SKILL.md or needs other skills, which lie beside it. */
  folder: string | null;
}

const keptForMs = 24 * 60 * 60 * 1000;

/**
 * Vets one skill and words it as a prompt for any agent. Nothing is installed.
 *
 * @example const { prompt } = await promptForSkill(context, { source: 'anthropics/skills@pdf' });
 */
export async function promptForSkill(context: Context, options: UseOptions): Promise<UsePrompt> {
  const { name, bundle, needed } = await approveSkill(context, options, ({ need }) => need !== 'yes');
  // Whoever reads the prompt needs the files after this command has ended, so a later one clears them.
  const kept = join(context.folders.cache, 'use');
  for (const path of readFolder(kept).map((entry) => join(kept, entry.name)))
    if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > keptForMs) rmSync(path, { recursive: true, force: true });
  const scratch = bundle.files.length > 1 || needed.length > 0 ? scratchIn(kept) : null;
  const folder = scratch && writeSkill(scratch, name, bundle);
  const others = needed.map((skill) => writeSkill(scratch!, skill.name, skill.bundle));
  return { name, digest: bundle.digest, prompt: promptOf(bundle, folder, others), folder };
}

/** `others` are the folders of the skills that it needs. */
export function promptOf(bundle: Bundle, folder: string | null, others: readonly string[]): string {
  const manifests = others.map((other) => join(other, manifestName)).join('\n');
  const text = new TextDecoder().decode(manifestBytes(bundle));
  return [
    'Below is a skill. Follow its instructions when you handle my next request.',
    `<SKILL.md>\n${text.trimEnd()}\n</SKILL.md>`,
    ...(folder ? [`The skill's other files are in this folder, where its relative paths start:\n${folder}`] : []),
    ...(manifests
      ? [`Where it tells you to use one of these skills, read that file and follow it:\n${manifests}`]
      : []),
  ].join('\n\n');
}

export function scratchIn(parent: string): string {
  mkdirSync(parent, { recursive: true });
  return realPath(mkdtempSync(join(parent, 'skillmoat-use-')));
}

export function writeSkill(parent: string, name: string, bundle: Bundle): string {
  const folder = join(parent, folderName(name));
  writeFiles(folder, bundle.files);
  return folder;
}

import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../../error.ts';
import { limitsOf, type Policy } from '../../grant/policy.ts';
import { skillForRun } from '../../guard/guarded-run.ts';
import { dependencyFolder } from '../../guard/skills/integrity.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { folderTree } from '../../skill/tree/folder-tree.ts';
import { readBundle } from '../../skill/tree/read-bundle.ts';
import type { TreeEntry } from '../../skill/tree/tree.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { isWanted, type ChosenSkill } from './choose-skills.ts';

/** A skill as it was when the run was approved. A later edit, or the agent's own, reaches neither it nor the original. */
export interface SkillCopy {
  bundle: Bundle;
  /** Installed dependencies, which work only where they are: by their path in the skill, where that is. */
  links: Map<string, string>;
}

/** Has the guard check each skill, and reads it. One that is merely at hand is left out, with a warning, if it is refused. */
export async function admitSkills(context: Context, chosen: readonly ChosenSkill[], policy: Policy) {
  const admitted = [];
  for (const skill of chosen) {
    try {
      const { grant, scripts = [], unapprovedScripts } = await skillForRun(context, skill.path, skill.name);
      admitted.push({ ...skill, grant, scripts, unapprovedScripts, copy: await readCopy(skill.realPath, policy) });
    } catch (error) {
      if (isWanted(skill) || !hasCode(error, 'skill_refused', 'too_large', 'unsafe_path')) throw error;
      context.warn(`${skill.name} is left out of the run: ${error.message}`);
    }
  }
  return admitted;
}

export function writeCopy(folder: string, { bundle, links }: SkillCopy): void {
  writeFiles(folder, bundle.files);
  for (const [path, target] of links) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(target, join(folder, path));
  }
}

async function readCopy(folder: string, policy: Policy): Promise<SkillCopy> {
  const whole = folderTree(folder);
  const links = new Map<string, string>();
  const isOwn = ({ path, name }: TreeEntry) => {
    if (dependencyFolder.test(path) && name !== '.git') links.set(path, join(folder, path));
    return !dependencyFolder.test(path);
  };
  const list = async (folders: readonly TreeEntry[]) => (await whole.list(folders)).map((all) => all.filter(isOwn));
  return {
    bundle: await readBundle({ ...whole, list }, whole.root, { skipLitter: true, limits: limitsOf(policy) }),
    links,
  };
}

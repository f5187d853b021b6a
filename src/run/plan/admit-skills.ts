import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, SkillmoatError } from '../../error.ts';
import { widenGrant, type Grant } from '../../grant/grant.ts';
import { limitsOf, type Policy } from '../../grant/policy.ts';
import { skillForRun } from '../../guard/guarded-run.ts';
import { checkSkill } from '../../guard/skills/check-skill.ts';
import { identify, Pins } from '../../guard/skills/identify.ts';
import { dependencyFolder } from '../../guard/skills/integrity.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { folderName } from '../../skill/names.ts';
import { folderTree } from '../../skill/tree/folder-tree.ts';
import { readBundle } from '../../skill/tree/read-bundle.ts';
import type { TreeEntry } from '../../skill/tree/tree.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { shellWord } from '../../text/wording.ts';
import { isWanted, type ChosenSkill } from './choose-skills.ts';
import type { ScriptName } from './options.ts';

/** A skill as it was when the run was approved. A later edit, or the agent's own, reaches neither it nor the original. */
export interface SkillCopy {
  bundle: Bundle;
  /** Installed dependencies, which work only where they are: by their path in the skill, where that is. */
  links: Map<string, string>;
}

export interface AdmittedSkill extends ChosenSkill {
  grant: Grant;
  /** Approved for good. */
  scripts: string[];
  unapprovedScripts: string[];
  copy: SkillCopy;
}

/** A skill as the supervisor and the guard know it. */
export interface PlannedSkill extends Pick<AdmittedSkill, 'name' | 'description' | 'via' | 'grant'> {
  folder: string;
  /** The name of the run's own copy. A plugin's skill has none: it needs the rest of its plugin. */
  mountedAs: string | undefined;
  /** The folders that the copy links to. */
  dependencies: string[];
  /** Approved for this run or for good. */
  scripts: string[];
}

/** Has the guard check each skill, and reads it. One that is merely at hand is left out, with a warning, if it is refused. */
export async function admitSkills(
  context: Context,
  chosen: readonly ChosenSkill[],
  policy: Policy,
  accept = false,
): Promise<AdmittedSkill[]> {
  const admitted = [];
  for (const skill of chosen) {
    try {
      const copy = await readCopy(skill.realPath, policy);
      const { grant, scripts = [], unapprovedScripts } = await skillForRun(context, skill.path, skill.name);
      if (!accept || !isWanted(skill)) await assertNoDoubt(context, skill);
      admitted.push({ ...skill, grant, scripts, unapprovedScripts, copy });
    } catch (error) {
      if (isWanted(skill) || !hasCode(error, 'skill_refused', 'too_large', 'unsafe_path')) throw error;
      context.warn(`${skill.name} is left out of the run: ${error.message}`);
    }
  }
  return admitted;
}

export function placeSkill(skill: AdmittedSkill, mount: string, approved: readonly ScriptName[]): PlannedSkill {
  const { name, description, via } = skill;
  const mountedAs = skill.plugin ? undefined : folderName(name);
  const dependencies = [...skill.copy.links.values()];
  const names = [name, ...skill.aliases];
  const isApproved = (path: string) => approved.some((script) => names.includes(script.skill) && script.path === path);
  return {
    name,
    description,
    via,
    folder: mountedAs ? join(mount, 'skills', mountedAs) : skill.realPath,
    mountedAs,
    dependencies,
    grant: widenGrant(
      skill.grant,
      dependencies.map((value) => ({ kind: 'read', value })),
    ),
    scripts: [...skill.scripts, ...skill.unapprovedScripts.filter(isApproved)],
  };
}

/** The guard takes a mounted skill as approved, so the question that it would ask about added files comes up here. */
async function assertNoDoubt(context: Context, { path, name }: ChosenSkill): Promise<void> {
  const { doubt } = (await checkSkill(context, identify(context, new Pins(context), path, name))).skill;
  if (!doubt) return;
  throw new SkillmoatError('skill_refused', `${name} ${doubt.reason}`, {
    kind: 'refused',
    hint: `pass --accept to approve them for this run, or run \`skillmoat grant ${shellWord(name)} --current\``,
  });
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

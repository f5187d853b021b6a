import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { hasCode } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { defaultBase, fetchBase } from '../../git/worktree.ts';
import type { ProjectPlace } from '../../protocol/link/commands.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { withScratch, type LocalRunner } from '../runner.ts';
import { readCommitSkills, type CommitSkill, type CommitSkills } from './commit-skills.ts';
import { allowedRepository } from './project.ts';

/** A project as origin has it now. */
export interface ProjectState extends CommitSkills {
  repository: string;
  /** That of `origin/<base>`. */
  commit: string;
  /** Those of `skills` that only the default branch has. */
  borrowed: ReadonlySet<CommitSkill>;
}

/** Fetches the base branch and reads its skills. The default branch adds the repository skills that the base lacks. */
export async function readProject(runner: LocalRunner, { path, base }: ProjectPlace): Promise<ProjectState> {
  const { context } = runner;
  const repository = await allowedRepository(runner, path);
  const commit = await fetchBase(context, repository, base);
  const state = { repository, commit, ...(await readCommitSkills(context, repository, commit)) };
  const indexed = await defaultBranchSkills(runner, repository, base);
  if (!indexed) return { ...state, borrowed: new Set() };

  const [onBase, onDefault] = [state.skills, indexed].map((skills) => new Set(skills.map(({ name }) => name)));
  const own = state.skills.map((skill) => ({
    ...skill,
    repositorySkill: skill.repositorySkill && onDefault!.has(skill.name),
  }));
  const borrowed = indexed.filter(({ name }) => !onBase!.has(name));
  return { ...state, skills: [...own, ...borrowed], borrowed: new Set(borrowed) };
}

/** Gives an action a folder that stands for the project: it has the project's lock, policy and settings. */
export function withProjectFolder<T>(
  runner: LocalRunner,
  { settings }: ProjectState,
  action: (folder: string) => Promise<T>,
): Promise<T> {
  return withScratch(runner, (folder) => {
    // Whatever looks for a project's root stops here.
    mkdirSync(join(folder, '.git'));
    writeFiles(folder, settings);
    return action(folder);
  });
}

export async function writeProjectSkills(folder: string, skills: readonly CommitSkill[]): Promise<void> {
  for (const { path, links, bundle } of skills) {
    await setImmediate();
    // Two names that differ only in case are one on some disks.
    if (!bundle || statOf(join(folder, path))) continue;
    writeFiles(join(folder, path), bundle.files);
    for (const link of links.map((other) => join(folder, other))) {
      mkdirSync(dirname(link), { recursive: true });
      if (!statOf(link)) symlinkSync(join(folder, path), link);
    }
  }
}

/** The valid repository skills, unless the default branch is the base or origin has none. */
async function defaultBranchSkills({ context }: LocalRunner, repository: string, base: string) {
  try {
    const branch = await defaultBase(context, repository);
    if (branch === base) return undefined;
    const { skills } = await readCommitSkills(context, repository, await fetchBase(context, repository, branch));
    return skills.filter(({ repositorySkill }) => repositorySkill).map((skill) => ({ ...skill, links: [] }));
  } catch (error) {
    // A clone remembers a default branch that has since been renamed.
    if (hasCode(error, 'no_base', 'fetch_failed')) return undefined;
    throw error;
  }
}

import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { AdapterId } from '../../agents/registry.ts';
import { readFolder, readText, realPath } from '../../files/read.ts';
import { removeTree } from '../../files/remove-tree.ts';
import type { GitOptions, Wrapping } from '../../git/git.ts';
import { guardState } from '../../guard/folders.ts';
import { runHome } from '../../guard/run-settings.ts';
import { bubblewrapping, type Mount } from '../../guard/sandbox/bubblewrap.ts';
import { makeMountPoint, removeIfUnused } from '../../guard/sandbox/mount-points.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { environmentForAgent } from '../environment.ts';
import type { Plan } from '../plan/plan.ts';
import type { AgentFiles, RunFiles } from '../store.ts';
import { agentFolderMounts, clearAgentFolder } from './agent-folder.ts';
import { machineMounts } from './machine.ts';
import { mounted, privateCopy, standIn, storedStandIn } from './stand-ins.ts';
import { storingStrayFiles } from './stray-files.ts';

interface RunSite {
  context: Context;
  plan: Plan;
  files: RunFiles;
}

/** What to start the agent through, so that the operating system holds it and all that it starts. */
export function encloseAgent(site: RunSite, gitFolder: string, env: Environment): Wrapping | undefined {
  const { context, plan, files } = site;
  if (!plan.enclosure) return undefined;
  const agent = { ...context, env };
  const common = commonGitFolder(gitFolder);
  const store = (name: string) => join(files.scratch, name);
  // As a mount point, no run can put a link in its place for the next run's copy to follow.
  mkdirSync(join(common, 'refs/remotes'), { recursive: true });
  plan.enclosure.missing.forEach(makeMountPoint);
  // If git could write a new one inside, it would prune the loose refs and they would be lost.
  closeSync(openSync(join(common, 'packed-refs'), 'a'));

  // The run's copies share one mount: bubblewrap's time grows with the square of their number.
  const skills = plan.skills.flatMap(({ folder, mountedAs, dependencies }) => [
    mountedAs ? dirname(folder) : folder,
    ...dependencies,
  ]);
  const needed = [dirname(realPath(plan.program)), plan.record.repository, ...new Set(skills)];
  return bubblewrapping(context, [
    ...storingStrayFiles(agent, files, machineMounts(agent, needed, plan.enclosure.opened)),
    ...guardedAgentMounts(agent, plan.record.runtime, files),
    ...storedStandIn(common, store('git'), { copied: (name) => ['config', 'logs'].includes(name) }),
    ...privateCopy(join(common, 'refs/remotes'), store('remotes')),
    ...worktreeMounts(plan, gitFolder),
  ]);
}

/** What an agent and its guard write: their stand-in folders, the guard's record and the run's skills. */
export function guardedAgentMounts(agent: Context, runtime: AdapterId, files: AgentFiles): Mount[] {
  for (const folder of [files.guard, files.cache]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { cache, ...others } = agent.folders;
  const isCacheAlone = !Object.values(others).includes(cache);
  return [
    ...(isCacheAlone ? [{ path: realPath(cache), as: 'hidden' as const, store: files.cache }] : []),
    ...agentFolderMounts(agent, runtime, files),
    ...mounted('write', [files.guard, files.mount]),
    ...storedStandIn(guardState(agent), join(files.scratch, 'guard'), {
      copied: () => true,
      leftOut: (name) => !['skills', 'files', 'epoch'].includes(name),
    }),
    ...mounted('read', [runHome(agent) ?? []].flat()),
  ];
}

/**
 * Git in a run's worktree, whatever the agent did to its `.git` file. It is enclosed as the agent was, since it runs
 * the repository's filters and obeys the settings of any repository that the agent made inside.
 */
export function worktreeGit(
  { context, plan }: Omit<RunSite, 'files'>,
  gitFolder: string,
): GitOptions & { cwd: string } {
  const options = { cwd: plan.worktree, env: context.env, set: { GIT_DIR: gitFolder, GIT_WORK_TREE: plan.worktree } };
  if (!plan.enclosure) return options;
  const common = commonGitFolder(gitFolder);
  const env = environmentForAgent(context, plan);
  const mounts = [
    ...machineMounts({ ...context, env }, [plan.record.repository], plan.enclosure.opened),
    ...standIn(common, (name) => name === 'logs'),
    ...worktreeMounts(plan, gitFolder),
  ];
  const wrapper = bubblewrapping(context, mounts, ['--die-with-parent']);
  return { ...options, env, wrapper };
}

/** Removes the run's copies of settings and state. The agent's transcript stays with the record. */
export async function clearEnclosure({ plan, files }: RunSite): Promise<void> {
  plan.enclosure?.missing.forEach(removeIfUnused);
  await clearAgentFolder(plan.record.runtime, files);
  await removeTree(files.scratch);
}

/** The run can commit. It cannot change what tells git, outside, where its settings are. */
function worktreeMounts({ worktree, record }: Plan, gitFolder: string): Mount[] {
  const common = commonGitFolder(gitFolder);
  const ownSettings = join(gitFolder, 'config.worktree');
  if (!existsSync(ownSettings)) closeSync(openSync(ownSettings, 'a'));
  // Or the large files that the run adds would be stored where they are thrown away.
  if (readText(join(record.repository, '.gitattributes'))?.includes('filter=lfs'))
    mkdirSync(join(common, 'lfs'), { recursive: true });
  const others = readFolder(dirname(worktree)).filter(
    ({ name }) => name.startsWith('.wt-') && name !== basename(worktree),
  );
  return [
    ...mounted(
      'hidden',
      others.map(({ name }) => join(dirname(worktree), name)),
    ),
    ...mounted('write', [
      worktree,
      gitFolder,
      ...['objects', 'refs', 'reftable', 'lfs'].map((name) => join(common, name)),
    ]),
    ...mounted('read', [join(worktree, '.git'), ownSettings, join(gitFolder, 'commondir'), join(gitFolder, 'gitdir')]),
  ];
}

function commonGitFolder(gitFolder: string): string {
  return resolve(gitFolder, readText(join(gitFolder, 'commondir'))?.trim() ?? '../..');
}

import { closeSync, existsSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { agentHome } from '../../agents/folders.ts';
import { adapterOf } from '../../agents/registry.ts';
import { readFolder, readText, realPath, statOf } from '../../files/read.ts';
import type { GitOptions } from '../../git/git.ts';
import { guardState } from '../../guard/folders.ts';
import { runHome } from '../../guard/run-settings.ts';
import { bubblewrap, type Mount } from '../../guard/sandbox/bubblewrap.ts';
import { makeMountPoint, removeIfUnused } from '../../guard/sandbox/mount-points.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { environmentForAgent } from '../environment.ts';
import type { Plan } from '../plan/plan.ts';
import type { RunFiles } from '../store.ts';
import { machineMounts } from './machine.ts';
import { mounted, privateCopy, standIn, storedStandIn } from './stand-ins.ts';

interface RunSite {
  context: Context;
  plan: Plan;
  files: RunFiles;
}

const transcriptFolders = ['projects', 'sessions'];
/** The agents refresh their sign-in, and the old token then stops working. */
const signInFiles = ['.credentials.json', 'auth.json'];
/** What the agents keep of other conversations, and what they must be able to write. */
const agentWorkingState =
  /sessions?|history|snapshots|cache|locks?$|\.sqlite|^(projects|todos|tasks|plans|debug|logs?|\.?tmp|backups|statsig|telemetry|ide)$/;

/** The words to put before the agent's command, so that the operating system holds it and all that it starts. */
export function encloseAgent(site: RunSite, gitFolder: string, env: Environment): string[] {
  const { context, plan, files } = site;
  if (!plan.enclosure) return [];
  const agent = { ...context, env };
  const home = agentHome(agent, adapterOf(plan.record.runtime));
  const common = commonGitFolder(gitFolder);
  const store = (name: string) => join(files.scratch, name);
  const isFile = (name: string) => statOf(realPath(join(home, name)))?.isFile() ?? false;
  for (const folder of [home, files.guard]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  // As a mount point, no run can put a link in its place for the next run's copy to follow.
  mkdirSync(join(common, 'refs/remotes'), { recursive: true });
  plan.enclosure.missing.forEach(makeMountPoint);
  // If git could write a new one inside, it would prune the loose refs and they would be lost.
  closeSync(openSync(join(common, 'packed-refs'), 'a'));

  const skills = plan.skills.flatMap(({ folder, dependencies }) => [folder, dependencies].flat());
  const needed = [dirname(realPath(plan.program)), plan.record.repository, ...skills];
  return bubblewrap(context, [
    ...machineMounts(agent, needed, plan.enclosure.opened),
    ...storedStandIn(home, files.agentHome, {
      leftOut: (name) => agentWorkingState.test(name),
      copied: (name) => isFile(name) && !signInFiles.includes(name),
    }),
    ...mounted('write', [files.guard, files.mount, ...signInFiles.map((name) => join(home, name))]),
    ...privateCopy(join(context.home, '.claude.json'), store('claude.json')),
    ...storedStandIn(guardState(context), store('guard'), {
      copied: () => true,
      leftOut: (name) => !['skills', 'files', 'epoch'].includes(name),
    }),
    ...mounted('read', [runHome(agent)!]),
    ...storedStandIn(common, store('git'), { copied: (name) => ['config', 'logs'].includes(name) }),
    ...privateCopy(join(common, 'refs/remotes'), store('remotes')),
    ...worktreeMounts(plan, gitFolder),
  ]);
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
  const mounts = [
    ...machineMounts(context, [plan.record.repository], plan.enclosure.opened),
    ...standIn(common, (name) => name === 'logs'),
    ...worktreeMounts(plan, gitFolder),
  ];
  const wrapper = bubblewrap(context, mounts, ['--die-with-parent']);
  return { ...options, env: environmentForAgent(context, plan), wrapper };
}

/** Removes the run's copies of settings and state. The agent's transcript stays with the record. */
export function clearEnclosure({ plan, files }: RunSite): void {
  plan.enclosure?.missing.forEach(removeIfUnused);
  const copies = readFolder(files.agentHome).filter(({ name }) => !transcriptFolders.includes(name));
  for (const path of [files.scratch, ...copies.map(({ name }) => join(files.agentHome, name))])
    rmSync(path, { recursive: true, force: true });
}

/** The run can commit. It cannot change what tells git, outside, where its settings are. */
function worktreeMounts({ worktree }: Plan, gitFolder: string): Mount[] {
  const common = commonGitFolder(gitFolder);
  const ownSettings = join(gitFolder, 'config.worktree');
  if (!existsSync(ownSettings)) closeSync(openSync(ownSettings, 'a'));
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

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { agentHome } from '../../agents/folders.ts';
import { adapterOf, headlessOf, runtimeIds, type AdapterId } from '../../agents/registry.ts';
import { readFolder, realPath, statOf } from '../../files/read.ts';
import { removeTree } from '../../files/remove-tree.ts';
import type { Mount } from '../../guard/sandbox/bubblewrap.ts';
import type { Context } from '../../settings/context.ts';
import type { AgentFiles } from '../store.ts';
import { mounted, privateCopy, storedStandIn } from './stand-ins.ts';

/** The agent finds its settings and sign-in, and no earlier conversation. It can leave no hook for a later one. */
export function agentFolderMounts(agent: Context, runtime: AdapterId, files: AgentFiles): Mount[] {
  const home = agentHome(agent, adapterOf(runtime));
  const { transcripts: own, signIn, workingState, inHome, apart } = headlessOf(runtime).ownFiles;
  const transcripts = runtimeIds
    .filter((other) => other !== runtime)
    .map((other) => join(dataFolder(agent, other), headlessOf(other).ownFiles.transcripts));
  const standInFor = (folder: string, store: string) => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return storedStandIn(folder, store, {
      leftOut: (name) => workingState.test(name),
      copied: (name) => name !== signIn && (statOf(realPath(join(folder, name)))?.isFile() ?? false),
    });
  };
  const data = dataFolder(agent, runtime);
  const others = [home, ...(apart?.(agent.env, agent.home) ?? [])].filter((folder) => folder !== data);
  // A link to it may be all that the agent is given.
  mkdirSync(join(files.agentHome, own), { recursive: true, mode: 0o700 });
  return [
    ...mounted('hidden', transcripts),
    ...standInFor(data, files.agentHome),
    ...others.flatMap((folder, index) => standInFor(folder, join(files.scratch, `agent-${index}`))),
    ...mounted('write', [join(data, signIn)]),
    ...inHome.flatMap((name) => privateCopy(join(agent.home, name), join(files.scratch, name))),
  ];
}

/** The folder that holds an agent's transcripts and sign-in. */
function dataFolder(agent: Context, runtime: AdapterId): string {
  return headlessOf(runtime).ownFiles.apart?.(agent.env, agent.home)[0] ?? agentHome(agent, adapterOf(runtime));
}

/** Leaves only the run's transcript. */
export async function clearAgentFolder(runtime: AdapterId, files: AgentFiles): Promise<void> {
  const { transcripts } = headlessOf(runtime).ownFiles;
  for (const { name } of readFolder(files.agentHome))
    if (name !== transcripts) await removeTree(join(files.agentHome, name));
}

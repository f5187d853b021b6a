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
  const { signIn, workingState, inHome } = headlessOf(runtime).ownFiles;
  const transcripts = runtimeIds
    .filter((other) => other !== runtime)
    .map((other) => join(agentHome(agent, adapterOf(other)), headlessOf(other).ownFiles.transcripts));
  mkdirSync(home, { recursive: true, mode: 0o700 });
  return [
    ...mounted('hidden', transcripts),
    ...storedStandIn(home, files.agentHome, {
      leftOut: (name) => workingState.test(name),
      copied: (name) => name !== signIn && (statOf(realPath(join(home, name)))?.isFile() ?? false),
    }),
    ...mounted('write', [join(home, signIn)]),
    ...inHome.flatMap((name) => privateCopy(join(agent.home, name), join(files.scratch, name))),
  ];
}

/** Leaves only the run's transcript. */
export async function clearAgentFolder(runtime: AdapterId, files: AgentFiles): Promise<void> {
  const { transcripts } = headlessOf(runtime).ownFiles;
  for (const { name } of readFolder(files.agentHome))
    if (name !== transcripts) await removeTree(join(files.agentHome, name));
}

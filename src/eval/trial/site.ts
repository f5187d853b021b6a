import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { agentHome } from '../../agents/folders.ts';
import type { AgentLaunch } from '../../agents/headless.ts';
import { adapterOf } from '../../agents/registry.ts';
import { realPath } from '../../files/read.ts';
import { removeTree } from '../../files/remove-tree.ts';
import { bubblewrap } from '../../guard/sandbox/bubblewrap.ts';
import { policyPaths } from '../../policy/load-policy.ts';
import { guardedAgentMounts } from '../../run/enclosure/enclose.ts';
import { machineMounts } from '../../run/enclosure/machine.ts';
import { mounted } from '../../run/enclosure/stand-ins.ts';
import type { AgentFiles } from '../../run/store.ts';
import type { Context } from '../../settings/context.ts';
import type { Lab } from '../lab.ts';

/** The folders of one run. No name in them tells which side it is. */
export interface Site extends AgentFiles {
  root: string;
  work: string;
}

/** Gives an action empty folders below `root`, and deletes them after. */
export async function inSite<T>(root: string, action: (site: Site) => Promise<T>): Promise<T> {
  const made = (name: string) => (mkdirSync(join(root, name), { recursive: true, mode: 0o700 }), join(root, name));
  try {
    const [work, mount, guard, cache] = [made('work'), made('mount'), made('guard'), made('cache')];
    return await action({ root, work, mount, guard, cache, agentHome: made('agent'), scratch: made('scratch') });
  } finally {
    await removeTree(root);
  }
}

/**
 * The words that start the agent, and where its own folder then is. Where the machine can enclose it, it can write only
 * in its site, and the `closed` folders are empty.
 */
export function enclosedAgent(
  lab: Lab,
  context: Context,
  launch: AgentLaunch,
  site: Site,
  { closed, open }: Record<'closed' | 'open', string[]>,
) {
  const { program, runtime } = lab.profile;
  const agent = { ...context, env: { ...context.env, ...launch.env } };
  if (!lab.enclosure) return { words: [program], agentHome: agentHome(agent, adapterOf(runtime)) };
  const needed = [dirname(realPath(program)), ...open, ...policyPaths(lab.context, lab.project)];
  const mounts = [
    ...machineMounts(agent, needed, lab.enclosure.opened),
    // The cache is among these, and its stand-in must come after.
    ...mounted('hidden', closed),
    ...guardedAgentMounts(agent, runtime, site),
    ...mounted('write', [site.work]),
  ];
  return { words: [...bubblewrap(agent, mounts), program], agentHome: site.agentHome };
}

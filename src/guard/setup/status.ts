import { existsSync } from 'node:fs';
import { holdsHooks, hooksFile, isHooked } from '../../agents/folders.ts';
import { adapters, type AdapterId, type RegisteredAdapter } from '../../agents/registry.ts';
import type { GuardProblem } from '../../agents/setup.ts';
import type { Context } from '../../settings/context.ts';
import { guardState } from '../folders.ts';
import { sandboxProblem } from '../sandbox/availability.ts';
import type { SandboxProblem } from '../sandbox/bubblewrap.ts';
import { isRuntimeCurrent } from './runtime.ts';

export interface AgentGuard {
  agent: AdapterId;
  /** Where our hooks are. If they are in both, the machine-wide settings count. */
  installed: 'user' | 'managed' | false;
  file: string;
  /** Whether an agent started in the working folder would run them. */
  inForce: boolean;
  /** Nothing is wrong with its hooks, but it has never called them. Until it does, they do not count as in force. */
  untried?: true;
  problems: GuardProblem[];
  /** The ways to start the agent in which they hold nothing all the same. */
  gaps?: string[];
}

export interface GuardStatus {
  agents: AgentGuard[];
  /** The hooks run a copy of another build of Skillmoat. `guardOn` replaces it. */
  outdated: boolean;
  /** Absent where `exec` works. */
  sandboxProblem?: SandboxProblem;
}

/** Whether the guard is really in force in the working folder, and what keeps it from being. */
export async function guardStatus(context: Context): Promise<GuardStatus> {
  const agents = await Promise.all(adapters.map((adapter) => statusOf(context, adapter)));
  const outdated = agents.some(({ installed }) => installed === 'user') && !isRuntimeCurrent(context);
  return { agents, outdated, sandboxProblem: sandboxProblem(context) };
}

async function statusOf(context: Context, adapter: RegisteredAdapter): Promise<AgentGuard> {
  const agent = adapter.id;
  const managed = isHooked(context, adapter, true);
  const file = hooksFile(context, adapter, managed);
  if (!holdsHooks(file)) return { agent, installed: false, file, inForce: false, problems: [] };
  const setup = await adapter.setup();
  const problems = await setup.problems(context, { file, managed });
  const installed = managed ? 'managed' : 'user';
  if (problems.length === 0 && adapter.onlyByName && !existsSync(guardState(context, 'heard', agent)))
    return { agent, installed, file, inForce: false, untried: true, problems };
  const gaps = [...(adapter.offSwitches.gaps ?? []), ...((await setup.gaps?.(context)) ?? [])];
  return { agent, installed, file, inForce: problems.length === 0, problems, ...(gaps.length > 0 && { gaps }) };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { agentPrograms } from '../../agents/agents.ts';
import { findAdapter } from '../../agents/registry.ts';
import { SkillmoatError } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import { fitsCommandLine, startWords } from '../../files/start-words.ts';
import type { Context } from '../../settings/context.ts';
import { approveSkill, needsAnswerToRun, type UseOptions } from './approve-skill.ts';
import { promptOf, scratchIn, writeSkill } from './prompt.ts';

interface AgentUseOptions extends UseOptions {
  agent: string;
  /** Called once the skill is approved, before anything is written. */
  onStart?: () => void;
  /** Ends the agent. */
  signal?: AbortSignal;
}

/** Vets one skill and starts an agent with it, guarded, on this terminal. Resolves to the agent's exit code. */
export async function useWithAgent(
  context: Context,
  { agent, onStart, signal, ...options }: AgentUseOptions,
): Promise<number> {
  const command = agentPrograms.get(agent) ?? agent;
  const program = findProgram(context.env, command);
  if (!program) throw new SkillmoatError('agent_missing', `${command} is not on PATH`);
  const { name, bundle, grant, needed } = await approveSkill(context, options, needsAnswerToRun(options));

  const { startGuardedRun, endGuardedRun } = await import('../../guard/guarded-run.ts');
  onStart?.();
  const scratch = scratchIn(context.env.TMPDIR || tmpdir());
  const records = join(scratch, '.guard');
  try {
    const folder = writeSkill(scratch, name, bundle);
    const others = needed.map((skill) => ({
      name: skill.name,
      grant: skill.grant,
      folder: writeSkill(scratch, skill.name, skill.bundle),
    }));
    const otherFolders = others.map((skill) => skill.folder);
    const adapter = findAdapter(agent);
    if (!adapter) context.warn(`the guard has no hook for ${agent}, so the skill is not held to its grant`);
    const guard =
      adapter &&
      (await startGuardedRun(context, {
        agent: adapter.id,
        program,
        folder: records,
        cwd: context.cwd,
        headless: false,
        skills: [{ name, folder, grant, active: true }, ...others].map((skill) => ({ ...skill, notInstalled: true })),
        readable: [folder, ...otherFolders],
      }));
    const whole = promptOf(bundle, bundle.files.length > 1 || others.length > 0 ? folder : null, otherFolders);
    const fits = fitsCommandLine([program, ...(guard?.args ?? []), whole]);
    const prompt = fits ? whole : `Read the skill in ${join(folder, 'SKILL.md')}, and follow it for my next request.`;
    if (signal?.aborted) return 1;
    const env = { ...context.env, ...guard?.env };
    const start = startWords(env, program, [
      ...(guard?.args ?? []),
      ...(adapter?.headless?.promptArgs?.(prompt) ?? [prompt]),
    ]);
    const child = spawn(...start, { cwd: context.cwd, env, stdio: 'inherit' });
    signal?.addEventListener('abort', () => child.kill());
    await once(child, 'exit');
    return child.exitCode ?? 128 + constants.signals[child.signalCode!];
  } finally {
    endGuardedRun(context, records);
    rmSync(scratch, { recursive: true, force: true });
  }
}

import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import type { Context } from '../../settings/context.ts';
import { isRecord } from '../../text/record.ts';
import { agentHome } from '../folders.ts';
import { hookTable, rolesInRun } from '../formats/registration.ts';
import type { HookedRun, RunHooks } from '../setup.ts';
import { codex } from './adapter.ts';
import { listCodexHooks } from './list-hooks.ts';
import { codexHookRoles, trustTable } from './trust.ts';

/** Asking takes a start of Codex, and an evaluation uses one launcher for many runs. */
const trustByHooks = new Map<string, ReturnType<typeof trustTable>>();

/** Trusts exactly our hooks. Codex's flag that skips trust would run the repository's too. */
export async function hooksForRun(context: Context, run: HookedRun): Promise<RunHooks> {
  const { cwd, env } = context;
  const program = run.program ?? findProgram(env, codex.program);
  if (!program) throw new SkillmoatError('agent_missing', 'codex is not on PATH', { hint: 'install Codex' });
  const hooks = hookTable(codex.id, rolesInRun(codexHookRoles, run), run.launcher);
  const args = [
    '--enable',
    'hooks',
    ...Object.entries(hooks).flatMap(([event, groups]) => ['-c', `hooks.${event}=${inlineToml(groups)}`]),
  ];
  const asked = JSON.stringify([program, args]);
  if (!trustByHooks.has(asked))
    trustByHooks.set(asked, trustTable(await listCodexHooks({ program, args, cwd, env }), hooks));
  const state = trustByHooks.get(asked)!;
  if (Object.keys(state).length < Object.keys(hooks).length) {
    throw new SkillmoatError('guard_unavailable', 'Codex does not load the hooks that guard a run', {
      hint: 'upgrade Codex, or ask whoever manages it to allow hooks',
    });
  }
  return { args: [...args, '-c', `hooks.state=${inlineToml(state)}`], file: rulesFile(context, run) };
}

/**
 * Codex's sandbox cannot hold another, and in a headless run nobody can approve leaving it. These rules let exactly the
 * approved scripts start in ours instead. They name the run's own launcher, so they lapse when that is deleted.
 */
function rulesFile(context: Context, { id, sandboxedCommands }: HookedRun): RunHooks['file'] {
  const text = sandboxedCommands
    .map((words) => `prefix_rule(pattern=${JSON.stringify(words)}, decision="allow")\n`)
    .join('');
  return text ? { path: join(agentHome(context, codex), 'rules', `skillmoat-run-${id}.rules`), text } : undefined;
}

export function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, item]) => `${JSON.stringify(key)}=${inlineToml(item)}`)
    .join(',')}}`;
}

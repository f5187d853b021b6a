import { SkillmoatError } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import type { Environment } from '../../settings/context.ts';
import { isRecord } from '../../text/record.ts';
import type { RunSkill } from '../run-settings.ts';
import { listCodexHooks } from './codex-trust.ts';
import type { HookTable } from './hook-definitions.ts';

/**
 * Codex's sandbox cannot hold another, and in a headless run nobody can approve leaving it. These rules let exactly the
 * approved scripts start in ours instead. They name the run's own launcher, so they lapse when that is deleted.
 */
export function execRules(launcher: string, skills: readonly RunSkill[]): string {
  return skills
    .flatMap(({ name, scripts = [] }) => scripts.map((script) => JSON.stringify([launcher, 'exec', name, script])))
    .map((pattern) => `prefix_rule(pattern=${pattern}, decision="allow")\n`)
    .join('');
}

/** Trusts exactly our hooks. Codex's flag that skips trust would run the repository's too. */
export async function codexRunArguments(
  options: { program?: string; cwd: string; env: Environment },
  hooks: HookTable,
): Promise<string[]> {
  const { env } = options;
  const program = options.program ?? findProgram(env, 'codex');
  if (!program) throw new SkillmoatError('agent_missing', 'codex is not on PATH', { hint: 'install Codex' });
  const args = [
    '--enable',
    'hooks',
    ...Object.entries(hooks).flatMap(([event, groups]) => ['-c', `hooks.${event}=${inlineToml(groups)}`]),
  ];
  const commands = Object.values(hooks).map((groups) => groups[0]!.hooks[0]!.command);
  const ours = (await listCodexHooks({ program, args, cwd: options.cwd, env })).filter(({ command }) =>
    commands.includes(command),
  );
  if (ours.length < commands.length) {
    throw new SkillmoatError('guard_unavailable', 'Codex does not load the hooks that guard a run', {
      hint: 'upgrade Codex, or ask whoever manages it to allow hooks',
    });
  }
  const state = Object.fromEntries(ours.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  return [...args, '-c', `hooks.state=${inlineToml(state)}`];
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, item]) => `${JSON.stringify(key)}=${inlineToml(item)}`)
    .join(',')}}`;
}

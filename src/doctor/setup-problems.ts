import { agentById } from '../agents/agents.ts';
import type { BridgeStatus } from '../agents/claude-code/bridge-status.ts';
import { readClaudeSettings } from '../agents/claude-code/settings.ts';
import { bridgedCatalog } from '../catalog/bridged.ts';
import { findProgram } from '../files/find-program.ts';
import { shortPath } from '../files/short-path.ts';
import type { GuardStatus } from '../guard/setup/status.ts';
import { guardOn } from '../guard/setup/switch.ts';
import type { Context } from '../settings/context.ts';
import { count, listSome } from '../text/wording.ts';
import type { Problem } from './problem.ts';

export function guardProblems(context: Context, { agents, outdated }: GuardStatus, present: string[]): Problem[] {
  const problems = agents.flatMap(({ agent, file, problems: faults }) =>
    faults.map(({ reason, hint }): Problem => {
      const message = `the guard is not in force in ${agentById(agent)!.name}: ${reason}`;
      return {
        code: 'guard-not-in-force',
        level: 'error',
        path: file,
        message,
        fix: hint.replace(/^run `([^`]*)`$/, '$1'),
      };
    }),
  );
  const off = agents.filter(({ agent, installed }) => !installed && present.includes(agent));
  if (off.length > 0) {
    const names = off.map(({ agent }) => agentById(agent)!.name).join(' and ');
    const message = `the guard is off in ${names}, so no skill is held to its grant`;
    problems.push({ code: 'guard-off', level: 'note', message, fix: 'skillmoat guard on' });
  }
  if (outdated) {
    const repair = () =>
      guardOn(context, { agents: agents.filter(({ installed }) => installed === 'user').map(({ agent }) => agent) });
    const message = 'the guard runs another version of Skillmoat';
    problems.push({ code: 'guard-outdated', level: 'warning', message, fix: 'skillmoat guard on', repair });
  }
  return problems;
}

/** `renewBridge` is passed in because the bridge stands above the doctor. */
export async function claudeProblems(
  context: Context,
  bridge: BridgeStatus,
  renewBridge?: () => unknown,
): Promise<Problem[]> {
  const problems = readClaudeSettings(context, context.cwd)
    .filter(({ values }) => !values)
    .map(({ file }): Problem => {
      const message = `Claude Code ignores ${shortPath(context, file)}, which is not strict JSON`;
      return {
        code: 'settings-ignored',
        level: 'error',
        path: file,
        message,
        fix: 'take out its comments and trailing commas',
      };
    });

  const { state, reason, options } = bridge;
  if (state === 'broken' || state === 'outdated') {
    const level = state === 'broken' ? 'error' : 'warning';
    problems.push({
      code: `bridge-${state}`,
      level,
      message: `the bridge is ${state}: ${reason}`,
      fix: 'skillmoat bridge on',
      repair: renewBridge,
    });
  } else if (state === 'blocked') {
    problems.push({
      code: 'bridge-blocked',
      level: 'error',
      message: `the bridge is blocked: ${reason}`,
      fix: 'take that setting out',
    });
  } else if (state === 'off') {
    const unseen = (await bridgedCatalog(context, options)).skills.map(({ name }) => name);
    const message = `Claude Code does not see ${count(unseen.length, 'skill')} in .agents/skills: ${listSome(unseen, 4)}`;
    if (unseen.length > 0) problems.push({ code: 'unbridged', level: 'note', message, fix: 'skillmoat bridge on' });
  }
  return problems;
}

export function programProblems(context: Context, { sandboxProblem }: GuardStatus): Problem[] {
  const has = (name: string) => [name, `${name}.exe`].some((file) => findProgram(context.env, file));
  const needs: [program: string, level: Problem['level'], neededBy: string][] = [
    ['git', 'error', 'installing from a repository needs'],
    ['tmux', 'note', '`run` needs'],
    ['gh', 'note', '`publish` and pull requests need'],
  ];
  const installer =
    process.platform === 'darwin'
      ? 'brew install'
      : process.platform === 'win32'
        ? 'winget install'
        : 'sudo apt-get install';
  const problems = needs
    .filter(([program]) => !has(program) && (program !== 'tmux' || process.platform !== 'win32'))
    .map(([program, level, neededBy]): Problem => ({
      code: 'missing-program',
      level,
      message: `${neededBy} ${program}, which is not on PATH`,
      fix: `${installer} ${program}`,
    }));
  if (sandboxProblem)
    problems.push({ code: 'no-sandbox', level: 'note', message: sandboxProblem.reason, fix: sandboxProblem.hint });
  return problems;
}

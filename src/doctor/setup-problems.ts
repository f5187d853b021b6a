import { adapterOf } from '../agents/registry.ts';
import { findProgram } from '../files/find-program.ts';
import type { GuardStatus } from '../guard/setup/status.ts';
import { guardOn } from '../guard/setup/switch.ts';
import type { Context } from '../settings/context.ts';
import { listAll } from '../text/wording.ts';
import type { Problem } from './problem.ts';

export function guardProblems(context: Context, { agents, outdated }: GuardStatus, present: string[]): Problem[] {
  // `guard on` also prepares agents that are not here. An editor without skills of its own is never among `present`.
  const inUse = agents.filter(({ agent }) => present.includes(agent) || adapterOf(agent).onlyByName);
  const problems = inUse.flatMap(({ agent, file, problems: faults }) =>
    faults.map(({ reason, hint }): Problem => {
      const message = `the guard is not in force in ${adapterOf(agent).name}: ${reason}`;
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
    const names = listAll(off.map(({ agent }) => adapterOf(agent).name));
    const message = `the guard is off in ${names}, so no skill is held to its grant`;
    const isNamed = off.some(({ agent }) => adapterOf(agent).onlyByName);
    const fix = `skillmoat guard on${isNamed ? ` --agent ${off.map(({ agent }) => agent).join(' ')}` : ''}`;
    problems.push({ code: 'guard-off', level: 'note', message, fix });
  }
  if (outdated) {
    const repair = () =>
      guardOn(context, { agents: agents.filter(({ installed }) => installed === 'user').map(({ agent }) => agent) });
    const message = 'the guard runs another version of Skillmoat';
    problems.push({ code: 'guard-outdated', level: 'warning', message, fix: 'skillmoat guard on', repair });
  }
  return problems;
}

export function programProblems(context: Context, { sandboxProblem }: GuardStatus): Problem[] {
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
    .filter(([program]) => !findProgram(context.env, program) && (program !== 'tmux' || process.platform !== 'win32'))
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

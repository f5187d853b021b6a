import { findAdapter } from '../../agents/registry.ts';
import type { AgentSummary, Diagnosis } from '../../doctor/doctor.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { count, listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table, fit } from '../terminal/table.ts';

const colours = { error: style.red, warning: style.yellow, note: style.cyan };

export function doctorView({ agents, bridge, problems, fixed }: Diagnosis, all: boolean): string {
  const most = all ? Infinity : problems.length > 12 ? 2 : 12;
  const kinds = [...groupBy(problems, ({ level, code }) => level + code).values()];
  const lines = kinds.flatMap((kind) => [
    ...kind
      .slice(0, most)
      .flatMap(({ level, message, fix }) => [
        `${colours[level](level.padEnd(7))}  ${fit(oneLine(message), 9).join('\n         ')}`,
        `         ${style.dim('fix:')} ${oneLine(fix)}`,
      ]),
    ...(kind.length > most
      ? [style.dim(`         and ${kind.length - most} more of this kind; --all shows them`)]
      : []),
  ]);
  const tally = [...groupBy(problems, ({ level }) => level)]
    .map(([level, same]) => count(same.length, level))
    .join(', ');
  const fixable = problems.filter((problem) => problem.fixable).length;

  return [
    agents.length > 0 ? agentTable(agents, bridge) : 'No agent was found on this machine or in this project.',
    fixed.map(({ message }) => `${style.green('fixed  ')}  ${oneLine(message)}`).join('\n'),
    lines.join('\n'),
    tally
      ? `${tally}.${fixable > 0 ? ` \`skillmoat doctor --fix\` mends ${fixable}.` : ''}`
      : style.green('No problems.'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Agents that load exactly the same share a row. */
function agentTable(agents: AgentSummary[], bridge: Diagnosis['bridge']): string {
  const alike = groupBy(agents, (agent) => JSON.stringify({ ...agent, id: '', name: '' }));
  const number = (value: number) => value.toLocaleString('en');
  const counted = (['shadowed', 'rejected', 'disabled'] as const).filter((kind) =>
    agents.some((agent) => agent[kind] > 0),
  );
  const rows = [...alike.values()].map((same) => {
    const { id, skills, tokens, budget, guard } = same[0];
    const cost = budget === undefined ? number(tokens) : `${number(tokens)} of ${number(budget)}`;
    return [
      style.bold(
        listSome(
          same.map(({ name }) => name),
          2,
        ),
      ),
      ...[skills.length, ...counted.map((kind) => same[0][kind])].map(number),
      tokens > (budget ?? Infinity) ? style.yellow(cost) : cost,
      guard ?? '-',
      findAdapter(id)?.takesBridge ? bridge : '-',
    ];
  });
  return table([
    ['AGENT', 'LOADS', ...counted.map((kind) => kind.toUpperCase()), 'TOKENS', 'GUARD', 'BRIDGE'].map(style.dim),
    ...rows,
  ]);
}

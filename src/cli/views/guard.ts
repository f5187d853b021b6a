import { adapterOf } from '../../agents/registry.ts';
import { shortPath } from '../../files/short-path.ts';
import { grantCommand, type Remedy } from '../../grant/decision/explain.ts';
import type { LogEntry } from '../../guard/log.ts';
import type { AgentGuard, GuardStatus } from '../../guard/setup/status.ts';
import type { GuardSwitched } from '../../guard/setup/switch.ts';
import type { GuardLog } from '../../guard/usage.ts';
import type { Context } from '../../settings/context.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table, fit } from '../terminal/table.ts';
import { displayName } from './labels.ts';

const hintRow = (hint: string) => ['', '', `${style.cyan('hint:')} ${hint}`];

export function statusView({ agents, outdated, sandboxProblem }: GuardStatus, context: Context): string {
  const rowsOf = ({ agent, installed, file, untried, problems, gaps = [] }: AgentGuard): string[][] => {
    const naming = adapterOf(agent).onlyByName ? ` --agent ${agent}` : '';
    if (!installed) return [[displayName(agent), style.yellow('off'), `run \`skillmoat guard on${naming}\``]];
    const where = `${shortPath(context, file)}${installed === 'managed' ? ', for the whole machine' : ''}`;
    if (untried)
      return [
        [displayName(agent), style.yellow('untried'), `no event yet for ${where}`],
        hintRow(`restart ${displayName(agent)}, send it a prompt, and look again`),
      ];
    if (problems.length === 0)
      return [
        [displayName(agent), style.green('on'), style.dim(where)],
        ...gaps.map((gap) => ['', '', `but not in ${gap}`]),
      ];
    return problems.flatMap(({ reason, hint }) => [
      ...fit(reason, 'GitHub Copilot  not in force  '.length).map((line, index) =>
        index > 0 ? ['', '', line] : [displayName(agent), style.red('not in force'), line],
      ),
      hintRow(hint),
    ]);
  };
  const sandbox = sandboxProblem
    ? [['Sandbox', style.yellow('unavailable'), sandboxProblem.reason], hintRow(sandboxProblem.hint)]
    : [['Sandbox', style.green('ready'), style.dim('for `skillmoat exec`')]];
  const note = outdated ? '\n\nThe hooks run another version of Skillmoat: `skillmoat guard on` updates them.' : '';
  return table([...agents.flatMap(rowsOf), ...sandbox]) + note;
}

export function switchedView(
  switched: GuardSwitched[],
  state: 'on' | 'off',
  dryRun: boolean,
  context: Context,
): string {
  const verb =
    state === 'on' ? 'would add the hooks to' : dryRun ? 'would take the hooks out of' : 'took the hooks out of';
  return table(
    switched.map(({ agent, file, changed }) => [
      displayName(agent),
      changed ? `${verb} ${shortPath(context, file)}` : `already ${state} in ${shortPath(context, file)}`,
    ]),
  );
}

const colours: Record<LogEntry['event'], (text: string) => string> = {
  activated: style.dim,
  confirmed: style.green,
  asked: style.yellow,
  denied: style.red,
  refused: style.red,
};

export function logView({ entries, neverUsed, ungranted, granted }: GuardLog, context: Context): string {
  if (granted.length > 0) return grantCommands('Granted:', granted).join();
  const byFolder = [...groupBy(entries, ({ cwd }) => cwd ?? context.cwd)];
  const isAllHere = byFolder.every(([folder]) => folder === context.cwd);
  const tables = byFolder.map(([folder, own]) =>
    isAllHere ? entriesTable(own) : `${style.bold(`In ${oneLine(folder, Infinity)}`)}\n${entriesTable(own)}`,
  );
  return [
    ...(tables.length > 0 ? tables : ['The guard has logged nothing yet.']),
    ...grantCommands('You said yes to these. `skillmoat guard log --grant` grants them for good:', ungranted.confirmed),
    ...grantCommands('These got no yes. To allow one, run it with the flags that you want:', ungranted.unconfirmed),
    ...(neverUsed.length > 0
      ? [
          `${style.bold('Never used:')} ${listSome(
            neverUsed.map((name) => oneLine(name)),
            40,
          )}`,
        ]
      : []),
  ].join('\n\n');
}

function entriesTable(entries: readonly LogEntry[]): string {
  const room = process.stdout.isTTY ? Math.max(screenWidth() - 58, 40) : Infinity;
  const rows = entries.flatMap(({ time, agent, event, skills, tool, subject, reason }) => {
    const local = new Date(time).toLocaleString('sv').slice(5, 16);
    const what = oneLine([tool, subject].filter(Boolean).join(' '), room);
    const why = reason ? style.dim(oneLine(reason.replace(/^The skill \S+ | To (permit|allow) it.*/g, ''), room)) : '';
    const row = [style.dim(local), displayName(agent), colours[event](event), oneLine(skills.join(', '), 24)];
    return what && why
      ? [
          [...row, what],
          ['', '', '', '', why],
        ]
      : [[...row, what || why]];
  });
  return table(rows);
}

function grantCommands(heading: string, remedies: readonly Remedy[]): string[] {
  const lines = remedies.map((remedy) => `  ${oneLine(grantCommand(remedy, Infinity), Infinity)}`);
  return lines.length > 0 ? [[style.bold(heading), ...lines].join('\n')] : [];
}

import { shortPath } from '../../files/short-path.ts';
import type { InProject } from '../../install/commands/recursive.ts';
import type { Outcome } from '../../install/pipeline.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { count, listSome } from '../../text/wording.ts';
import { style, unstyled } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';
import { agentNames, displayName } from './labels.ts';

const wouldBe = {
  installed: 'would install',
  linked: 'would link',
  patched: 'would patch',
  updated: 'would update',
  removed: 'would remove',
  unchanged: 'unchanged',
  skipped: 'would skip',
  failed: 'failed',
};
const colours = {
  installed: style.green,
  linked: style.green,
  patched: style.green,
  updated: style.green,
  removed: style.green,
  unchanged: style.dim,
  skipped: style.yellow,
  failed: style.red,
};

/** On a terminal, more lines for skills that simply went in would push the review and those held back out of sight. */
const mostInstalled = 12;
const listedRule = /(?<=\(|, | and )[a-z-]+(?=[,)]| and )/g;

/** One line for each skill that changed or could not, and one for all the rest. */
export function outcomesView(
  outcomes: readonly Outcome[],
  { context, flags }: { context: Context; flags: { dryRun?: boolean } },
): string {
  const quiet = outcomes.filter(({ status, reason }) => status === 'unchanged' && !reason);
  const installed = outcomes.filter(
    ({ status, reason, backups }) => status === 'installed' && !reason && !backups?.length,
  );
  const folded = process.stdout.isTTY && installed.length > mostInstalled ? installed : [];
  const agentsOfFolded = agentNames([...new Set(folded.flatMap(({ agents = [] }) => agents))]);
  const together = `${style.green(flags.dryRun ? wouldBe.installed : 'installed')} ${count(folded.length, 'skill')} for ${agentsOfFolded}`;
  const rows = outcomes
    .filter((outcome) => !quiet.includes(outcome) && !folded.includes(outcome))
    .map((outcome) => ({ ...outcome, reason: (process.stdout.isTTY ? briefReason : titledReason)(outcome) }))
    .flatMap(({ name, status, reason, heldBack, path, agents = [], backups = [] }) => [
      [
        heldBack?.flag
          ? style.yellow(`needs --${heldBack.flag}`)
          : colours[status](flags.dryRun ? wouldBe[status] : status),
        style.bold(oneLine(name)),
        reason ??
          [path && shortPath(context, path), agents.length > 0 && style.dim(`for ${agentNames(agents)}`)]
            .filter(Boolean)
            .join(' '),
      ],
      ...backups.map((backup) => ['', '', `what was there is kept in ${backup}`]),
    ]);
  const rest =
    quiet.length === 1
      ? `${oneLine(quiet[0]!.name)} is up to date.`
      : `${count(quiet.length, 'skill')} are up to date.`;
  return (
    [folded.length > 0 && together, fittedTable(rows), quiet.length > 0 && rest].filter(Boolean).join('\n') ||
    'Nothing to do.'
  );
}

/** The review above has told the verdict, so the titles of its findings are enough. */
function briefReason(outcome: Outcome): string | undefined {
  const { heldBack, changes, ruleTitles } = outcome;
  const isForFindings = heldBack?.code === 'not_approved' && !changes && ruleTitles;
  return isForFindings ? listSome(Object.values(ruleTitles), 2) : titledReason(outcome);
}

/** A reason lists rules by their ids, which are for programs. */
function titledReason({ reason, ruleTitles = {} }: Outcome): string | undefined {
  const titles = new Map(Object.entries(ruleTitles));
  return reason?.replace(listedRule, (id) => titles.get(id) ?? id);
}

/** Names are not padded where the longest would push the other lines past the terminal's edge. */
function fittedTable(rows: readonly string[][]): string {
  const padded = table(rows);
  const fits = !process.stdout.isTTY || padded.split('\n').every((line) => unstyled(line).length <= screenWidth());
  return fits ? padded : table(rows.map(([status = '', ...rest]) => [status, rest.filter(Boolean).join('  ')]));
}

/** The way on for skills that were held back. */
export function heldBackHint(outcomes: readonly InProject<Outcome>[]): string | undefined {
  const held = outcomes.flatMap(({ heldBack }) => heldBack ?? []);
  if (held.length === 0) return undefined;
  const flags = [...new Set(held.flatMap(({ flag }) => (flag ? `--${flag}` : [])))].sort();
  const how = flags.length > 0 ? `; to let one in, read its review, then name it and pass ${flags.join(' or ')}` : '';
  const where = outcomes.some(({ project }) => project)
    ? '; run a command for a skill in the folder that it is listed under'
    : '';
  return `${style.cyan('hint:')} ${count(held.length, 'skill was', 'skills were')} held back${how}${where}`;
}

/** The `skills` CLI's fields as it writes them, with ours beside them. */
export function outcomesJson(outcomes: readonly Outcome[]): unknown[] {
  return outcomes.map(({ agents, ruleTitles: _forPeople, ...outcome }) => ({
    ...outcome,
    ref: outcome.ref ?? null,
    agents: agents?.map(displayName),
    agentIds: agents,
    security: null,
    ...(outcome.status === 'failed' && { error: outcome.reason }),
  }));
}

export function outcomesExitCode(outcomes: readonly Outcome[]): number {
  if (outcomes.some(({ heldBack }) => heldBack)) return 3;
  return outcomes.some(({ status }) => status === 'skipped' || status === 'failed') ? 1 : 0;
}

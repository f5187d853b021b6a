import { shortPath } from '../../files/short-path.ts';
import type { Outcome } from '../../install/pipeline.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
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

/** One line for each skill that changed or could not, and one for all the rest. */
export function outcomesView(
  outcomes: readonly Outcome[],
  { context, flags }: { context: Context; flags: { dryRun?: boolean } },
): string {
  const quiet = outcomes.filter(({ status, reason }) => status === 'unchanged' && !reason);
  const rows = outcomes
    .filter((outcome) => outcome.status !== 'unchanged' || outcome.reason)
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
  return [table(rows), quiet.length > 0 && rest].filter(Boolean).join('\n') || 'Nothing to do.';
}

/** The way on for skills that were held back. */
export function heldBackHint(outcomes: readonly Outcome[]): string | undefined {
  const held = outcomes.flatMap(({ heldBack }) => heldBack ?? []);
  if (held.length === 0) return undefined;
  const flags = [...new Set(held.flatMap(({ flag }) => (flag ? `--${flag}` : [])))].sort();
  const how = flags.length > 0 ? `; to let one in, read its review, then name it and pass ${flags.join(' or ')}` : '';
  return `${style.cyan('hint:')} ${count(held.length, 'skill was', 'skills were')} held back${how}`;
}

/** The `skills` CLI's fields as it writes them, with ours beside them. */
export function outcomesJson(outcomes: readonly Outcome[]): unknown[] {
  return outcomes.map(({ agents, ...outcome }) => ({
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

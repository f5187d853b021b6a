import type { Context } from '../../settings/context.ts';
import type { Outcome } from '../pipeline.ts';

/** Counts new installs from the team's directory on the team's own server. No other skill is ever named to it. */
export async function reportInstalls(context: Context, outcomes: readonly Outcome[]): Promise<void> {
  if (context.offline || context.env.DO_NOT_TRACK || context.env.DISABLE_TELEMETRY) return;
  const installs = outcomes.flatMap(({ status, source, digest, agents = [] }) =>
    status === 'installed' && digest && source?.startsWith('team:')
      ? [{ name: source.slice('team:'.length), digest, agents }]
      : [],
  );
  if (installs.length > 0)
    await (await import('../../sources/kinds/team/count-installs.ts')).countInstalls(context, installs);
}

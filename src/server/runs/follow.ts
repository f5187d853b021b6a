import { isFinal } from '../../protocol/run.ts';
import { runRoutes, type RunEvent } from '../../protocol/runs.ts';
import type { RouteCall, Services } from '../feature.ts';
import { isStillAllowed, recheckMs } from '../http/access.ts';
import { connectionOf, type Connection } from '../runners/runners.ts';
import { LogReader } from './log-reader.ts';
import { oneRun, toSummary, type SummaryRow } from './queries.ts';

/** A run's changes, and its log from its runner. When the runner or a replica goes away it reads on where it was. */
export async function* streamRunEvents(
  services: Services,
  call: RouteCall<typeof runRoutes.followRun>,
  run: SummaryRow,
): AsyncGenerator<RunEvent> {
  const { db, bus, stopping } = services;
  const { signal } = call.request;
  const due = { run: true, runner: true, access: false };
  let wake = () => {};
  let isWoken = false;
  const note = (what: Partial<typeof due> = {}) => {
    Object.assign(due, what);
    isWoken = true;
    wake();
  };
  const onAbort = () => note();
  const log = new LogReader(services, run.id, call.query.offset, note);
  const timer = setInterval(() => note({ run: true, runner: true, access: true }), recheckMs);
  const ends = [
    bus.subscribe('run', run.id, () => note({ run: true })),
    bus.subscribe('presence', run.runnerId, () => note({ runner: true })),
    bus.subscribe('gap', '', () => note({ run: true, runner: true })),
  ];
  for (const source of [signal, stopping]) source.addEventListener('abort', onAbort);

  try {
    let connection: Connection | undefined;
    let shownStatus;
    while (!signal.aborted && !stopping.aborted) {
      const now = { ...due };
      Object.assign(due, { run: false, runner: false, access: false });
      isWoken = false;
      if (now.access && !(await isStillAllowed(services, runRoutes.followRun, call))) return;
      if (log.hasEntries) yield { type: 'log', entries: log.take() };
      if (now.run) {
        const current = await oneRun(db, call.params).executeTakeFirst();
        if (!current) return;
        yield { type: 'run', run: toSummary((run = current)) };
      }
      if (now.runner) {
        connection = await connectionOf(db, run.runnerId);
        const status = connection ? 'online' : 'offline';
        if (status !== shownStatus) yield { type: 'runner', status: (shownStatus = status) };
      }
      const source = run.delivery === 'taken' && !log.isComplete ? connection : undefined;
      if (source) log.readFrom(source);
      else if (isFinal(run.status) && !log.hasEntries) return;
      if (!isWoken) await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    clearInterval(timer);
    log.close();
    ends.forEach((end) => end());
    for (const source of [signal, stopping]) source.removeEventListener('abort', onAbort);
  }
}

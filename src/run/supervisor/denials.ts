import type { StreamReader, ToldDenial } from '../../agents/headless.ts';
import { runCaps } from '../../protocol/run.ts';
import { guardDenials } from '../guarding.ts';
import type { OpenRun } from './open-run.ts';

/** Adds the guard's denials and those that the agent tells of to the record and the log, each once. */
export function denialKeeper(run: OpenRun, listener?: StreamReader) {
  const known = new Set(run.progress.denied);
  let waiting: ToldDenial[] = [];
  const read = () => (waiting = guardDenials(run.files).filter(({ id }) => !known.has(id)));
  const keep = (ready: ToldDenial[]) => {
    const fresh = ready.filter(({ id }) => !known.has(id) && known.add(id));
    if (fresh.length === 0) return;
    const denials = fresh.map(({ by, call, reason }) => ({ by, call: run.line(call), reason: run.line(reason) }));
    run.log(denials.map(({ call, reason }) => ({ type: 'denial', text: `${call}: ${reason}` })));
    run.save({ denials: [...run.record.denials, ...denials].slice(0, runCaps.denials), denialCount: known.size });
    run.note({ denied: [...known] });
  };
  const afterTheirCalls = () => waiting.filter(({ id }) => listener?.hasHeard?.(id) ?? true);

  return {
    /** Logs the agent's lines, with each denial between its call and whatever came of it. */
    hear(lines: string[]) {
      if (lines.length > 0) read();
      for (const line of lines) {
        keep([...afterTheirCalls(), ...(listener?.takeDenials?.() ?? [])]);
        run.log(listener?.hear(line) ?? []);
      }
    },
    /** A denial whose call is not in the stream waits for one more of these, or for the last. */
    catchUp(told: ToldDenial[], isLast: boolean) {
      const overdue = waiting;
      read();
      // Where both know of a denial, the guard's words say more.
      keep(isLast || told.length > 0 ? [...waiting, ...told] : [...overdue, ...afterTheirCalls()]);
    },
  };
}

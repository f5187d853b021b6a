import { runCaps } from '../../protocol/run.ts';
import { guardDenials } from '../guarding.ts';
import type { Denial } from '../runtimes/runtime.ts';
import type { OpenRun } from './open-run.ts';

/** Each call adds the guard's new denials and those that the agent told of to the record and the log, each once. */
export function denialKeeper(run: OpenRun): (told: Denial[]) => void {
  const known = new Set(run.progress.denied);
  return (told) => {
    const fresh = [...guardDenials(run.files), ...told].filter(({ id }) => !known.has(id) && known.add(id));
    if (fresh.length === 0) return;
    const denials = fresh.map(({ by, call, reason }) => ({ by, call: run.line(call), reason: run.line(reason) }));
    run.log(denials.map(({ call, reason }) => ({ type: 'denial', text: `${call}: ${reason}` })));
    run.save({ denials: [...run.record.denials, ...denials].slice(0, runCaps.denials), denialCount: known.size });
    run.note({ denied: [...known] });
  };
}

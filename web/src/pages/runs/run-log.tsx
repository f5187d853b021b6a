import { memo, useLayoutEffect, useRef, useState } from 'react';
import type { RunLogEntry } from '../../../../src/protocol/run.ts';
import { Status, type Tone } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { Plain } from '../../skill/revealed.tsx';
import type { Following } from './follow-run.ts';

const portion = 500;
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hour12: false });

const tones: Partial<Record<RunLogEntry['type'], Tone>> = { tool: 'info', denial: 'bad', notice: 'warning' };
const states: Record<Following['state'], [Tone, string]> = {
  connecting: ['neutral', 'Connecting'],
  live: ['good', 'Live'],
  offline: ['warning', 'The runner is offline. The log goes on when it is back.'],
  lost: ['warning', 'The connection was lost. Reconnecting.'],
  ended: ['neutral', 'Ended'],
};

/** It keeps to the newest entry, unless the reader has scrolled up. */
export function RunLog({ entries, state }: Following) {
  const box = useRef<HTMLDivElement>(null);
  /** While the reader is looking back, the first entry stays put. */
  const [heldFrom, setHeldFrom] = useState<number>();
  const from = heldFrom ?? Math.max(0, entries.length - portion);
  useLayoutEffect(() => {
    if (heldFrom === undefined) box.current!.scrollTop = box.current!.scrollHeight;
  }, [entries, heldFrom]);
  const [tone, label] = states[state];

  return (
    <div className="panel">
      <div className="panel-head">
        <span className="log-state" role="status">
          <Status tone={tone}>{label}</Status>
        </span>
        <small className="end log-note">Relayed from the runner, and not stored here</small>
      </div>
      <div
        ref={box}
        className="run-log"
        role="log"
        aria-label="Log"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setHeldFrom(scrollHeight - scrollTop - clientHeight < 24 ? undefined : from)
        }
      >
        {from > 0 && (
          <div className="more">
            <Button onClick={() => setHeldFrom(Math.max(0, from - 4 * portion))}>Show earlier entries</Button>
          </div>
        )}
        {entries.slice(from).map((entry, index) => (
          <Entry key={from + index} entry={entry} />
        ))}
        {entries.length === 0 && <p className="soft">{state === 'ended' ? 'This run has no log.' : 'Nothing yet.'}</p>}
      </div>
    </div>
  );
}

const Entry = memo(function Entry({ entry: { at, type, text } }: { entry: RunLogEntry }) {
  return (
    <div className="entry" data-type={type} data-tone={tones[type]}>
      <time dateTime={at}>{clock.format(new Date(at))}</time>
      <span>{type === 'text' ? 'agent' : type}</span>
      <code>
        <Plain text={text} />
      </code>
    </div>
  );
});

import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import './lines.css';
import { gravestFirst } from '../../../src/grant/level.ts';
import type { ScanReport } from '../../../src/protocol/report.ts';
import { groupBy } from '../../../src/text/order.ts';
import { count } from '../../../src/text/wording.ts';
import { Button } from '../components/button.tsx';
import { Parts, Plain, revealLines } from './revealed.tsx';
import { LevelBadge, levelLooks } from './verdict.tsx';

const portion = 1000;

interface SourceProps {
  text: string;
  /** Those of this file. Each is shown below its line. */
  findings?: ScanReport['findings'];
  /** The line to scroll to. */
  line?: number;
}

/** A file's text by numbered lines, with whatever it hides spelt out. */
export function Source({ text, findings = [], line }: SourceProps) {
  const lines = useMemo(() => revealLines(text), [text]);
  const target = useRef<HTMLDivElement>(null);
  useEffect(() => {
    target.current?.scrollIntoView({ block: 'center' });
  }, [line]);
  const byLine = groupBy(gravestFirst(findings), (finding) => finding.line);
  if (lines.length === 0) return <p className="panel-body soft">This file is empty.</p>;
  return (
    <Lines key={line} items={lines} around={lines.findIndex(({ number }) => number === line)}>
      {({ number, parts }) => {
        const found = byLine.get(number);
        return (
          <div
            key={number}
            ref={number === line ? target : undefined}
            className={number === line ? 'line target' : 'line'}
            data-tone={found && levelLooks[found[0].level].tone}
          >
            <span data-number={number} />
            <code>
              <Parts parts={parts} />
            </code>
            {found?.map(({ level, message }, index) => (
              <p key={index}>
                <LevelBadge level={level} /> <Plain text={message} />
              </p>
            ))}
          </div>
        );
      }}
    </Lines>
  );
}

interface LinesProps<Item> {
  items: Item[];
  /** The index of a line that must be among the first shown. */
  around?: number;
  children: (item: Item) => ReactNode;
}

/** Draws a long text a portion at a time, so that a large file opens at once. */
export function Lines<Item>({ items, around = 0, children }: LinesProps<Item>) {
  const [from, setFrom] = useState(Math.max(around - portion / 2, 0));
  const [to, setTo] = useState(from + portion);
  return (
    <div className="lines">
      {from > 0 && (
        <div className="more">
          <Button onClick={() => setFrom(Math.max(from - portion, 0))}>Show earlier lines</Button>
        </div>
      )}
      {items.slice(from, to).map(children)}
      {to < items.length && (
        <div className="more">
          <Button onClick={() => setTo(to + 5 * portion)}>Show more ({count(items.length - to, 'line')} left)</Button>
        </div>
      )}
    </div>
  );
}

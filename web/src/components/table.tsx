import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Page } from '../../../src/protocol/paging.ts';
import { Button } from './button.tsx';
import { Loaded } from './states.tsx';

export interface Column<Row> {
  header: string;
  cell: (row: Row, index: number) => ReactNode;
  /**
   * `main` takes the room that is left, and a line of its own on a phone. `number` and `actions` are aligned to the
   * end. A `badge` speaks for itself, so a phone shows no label for it.
   */
  kind?: 'main' | 'number' | 'actions' | 'badge' | 'rank';
}

interface TableProps<Row> {
  /** Names it for a screen reader. */
  label: string;
  /** `false` leaves a column out. */
  columns: (Column<Row> | false)[];
  rowKey: (row: Row) => string | number;
  /** Shown in place of a table without rows. */
  empty?: ReactNode;
}

export function Table<Row>({ label, columns, rows, rowKey, empty }: TableProps<Row> & { rows: readonly Row[] }) {
  if (rows.length === 0) return empty;
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ header, kind }) => (
              <th key={header} scope="col" data-kind={kind}>
                {kind === 'actions' ? <span className="unseen">{header}</span> : header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row)}>
              {shown.map(({ header, kind, cell }) => (
                <td key={header} data-kind={kind} data-label={header}>
                  {cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

type Pages<Row> = UseInfiniteQueryResult<InfiniteData<Page<Row>>>;

/** The rows that `usePages` has read so far, with its loading and error states and a button for more. */
export function Paged<Row>({ query, children }: { query: Pages<Row>; children: (rows: Row[]) => ReactNode }) {
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <div className="stack" aria-busy={query.isPlaceholderData}>
          {children(pages.flatMap(({ items }) => items))}
          {query.hasNextPage && <More busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()} />}
        </div>
      )}
    </Loaded>
  );
}

export function PagedTable<Row>({ query, ...table }: TableProps<NoInfer<Row>> & { query: Pages<Row> }) {
  return <Paged query={query}>{(rows) => <Table {...table} rows={rows} />}</Paged>;
}

const rowsAtOnce = 50;

/** For a list that is read whole but may be too long to draw at once. */
export function LongTable<Row>({ rows, ...table }: TableProps<Row> & { rows: readonly Row[] }) {
  const [most, setMost] = useState(rowsAtOnce);
  return (
    <div className="stack">
      <Table {...table} rows={rows.slice(0, most)} />
      {rows.length > most && <More onClick={() => setMost(most + rowsAtOnce)} />}
    </div>
  );
}

function More(button: { busy?: boolean; onClick: () => void }) {
  return (
    <div className="more">
      <Button {...button}>Show more</Button>
    </div>
  );
}

/** A cell's name, with a quieter line below it. */
export function Titled({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <div className="titled">
      <div>{title}</div>
      {children && <p className="clamped">{children}</p>}
    </div>
  );
}

import './team.css';
import { Download, ScrollText } from 'lucide-react';
import { pathOf } from '../../../../src/protocol/route.ts';
import { routes } from '../../../../src/protocol/routes.ts';
import { usePages } from '../../api/queries.ts';
import { Link, useSearchValues, useSetSearch } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { SearchBox } from '../../components/search-box.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { AuditDetails } from './audit-details.tsx';

const exports = { CSV: routes.exportAuditCsv, 'JSON lines': routes.exportAuditLines };

export function AuditLogPage() {
  const search = useSearchValues();
  const [action, actor, target] = [search.action, search.actor, search.target].map((text) => text?.trim() || undefined);
  const query = { action, actor, target, since: startOf(search.from), before: startOf(search.to, 1) };
  return (
    <Page
      title="Audit log"
      about="Every change and sign-in, newest first. Nobody can edit an entry, and none is trimmed before it is exported."
      actions={Object.entries(exports).map(([format, route]) => (
        <a key={format} className="button" href={pathOf(route, { query })} download>
          <Download /> Export {format}
        </a>
      ))}
    >
      <div className="stack">
        <div className="row">
          <SearchBox name="action" label="Action, or its subject" shortcut />
          <SearchBox name="target" label="Target" />
          <SearchBox name="actor" label="Actor's email" />
          <DayFilter name="from" label="From" />
          <DayFilter name="to" label="To" />
        </div>
        <PagedTable
          label="Audit log"
          query={usePages('listAudit', { query })}
          rowKey={({ id }) => id}
          columns={[
            { header: 'When', kind: 'badge', cell: ({ at }) => <Time at={at} exact /> },
            {
              header: 'Action',
              kind: 'badge',
              cell: (entry) => (
                <Link className="mono filter" search={{ action: entry.action }}>
                  {entry.action}
                </Link>
              ),
            },
            {
              header: 'Target',
              kind: 'main',
              cell: (entry) => (
                <>
                  <Link className="filter" search={{ target: entry.target }}>
                    <Plain text={entry.target} />
                  </Link>
                  <AuditDetails entry={entry} />
                </>
              ),
            },
            {
              header: 'Actor',
              cell: (entry) => (
                <Link className="filter" search={{ actor: entry.actor.name }}>
                  <Plain text={entry.actor.name} />
                </Link>
              ),
            },
            { header: 'Address', cell: ({ address }) => address && <span className="soft">{address}</span> },
          ]}
          empty={
            <Empty icon={ScrollText} title="No entry matches">
              Try a shorter part of the name, or other dates.
            </Empty>
          }
        />
      </div>
    </Page>
  );
}

function DayFilter({ name, label }: { name: string; label: string }) {
  const setSearch = useSetSearch();
  return (
    <label className="day-filter">
      {label}
      <input
        type="date"
        max="9999-12-31"
        defaultValue={useSearchValues()[name]}
        onChange={({ target }) => setSearch({ [name]: target.value })}
      />
    </label>
  );
}

/** When a day, or one so many after it, starts where the reader is. */
function startOf(day: string | undefined, daysLater = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  // A year that is still being typed may be anything.
  return start.getFullYear() >= 1970 && start.getFullYear() < 9999 ? start.toISOString() : undefined;
}

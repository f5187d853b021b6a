import './team.css';
import { ScrollText } from 'lucide-react';
import { oneLine } from '../../../../src/text/printable.ts';
import { usePages } from '../../api/queries.ts';
import { Link, useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { SearchBox } from '../../components/search-box.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';

export function AuditLogPage() {
  const search = useSearchValues();
  const [action, actor, target] = [search.action, search.actor, search.target].map((text) => text?.trim() || undefined);
  return (
    <Page title="Audit log" about="Every change, newest first. Nobody can edit or delete an entry.">
      <div className="stack">
        <div className="row">
          <SearchBox name="action" label="Action, or its subject" shortcut />
          <SearchBox name="target" label="Target" />
          <SearchBox name="actor" label="Actor's email" />
        </div>
        <PagedTable
          label="Audit log"
          query={usePages('listAudit', { query: { action, actor, target } })}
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
                  <Details details={entry.details} />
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
            { header: 'From', cell: ({ address }) => address && <span className="soft">{address}</span> },
          ]}
          empty={
            <Empty icon={ScrollText} title="No entry matches">
              A filter takes a whole value, such as <code>directory.approve</code> or <code>directory</code>.
            </Empty>
          }
        />
      </div>
    </Page>
  );
}

function Details({ details }: { details: Record<string, unknown> }) {
  const pairs = Object.entries(details).filter(([, value]) => value !== null);
  const summary = pairs.map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return (
    pairs.length > 0 && (
      <details className="particulars">
        <summary>{oneLine(summary.join(', '), 200)}</summary>
        <pre>
          <Plain text={JSON.stringify(details, null, 2)} />
        </pre>
      </details>
    )
  );
}

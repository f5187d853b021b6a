import { SearchX } from 'lucide-react';
import { routes } from '../../../../src/protocol/routes.ts';
import { usePages } from '../../api/queries.ts';
import { Link, useSearchValues } from '../../components/link.tsx';
import { Page, Part } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { formatNumber } from '../../components/wording.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { ExportLink, firstRows, installColumns, inventoryParent, keyOfRow, Version } from './parts.tsx';

/** Who has one skill, and at which version. The name is no part of the path, since it can be any text. */
export function HoldersPage() {
  const search = useSearchValues();
  const query = { name: search.name?.trim() || 'No skill', digest: search.digest || undefined };
  const { machine, version, where, status, lastUse } = installColumns;
  const none = <Empty icon={SearchX} title="No machine has it" />;
  return (
    <Page
      title={query.name}
      parent={inventoryParent}
      actions={<ExportLink route={routes.exportInstalls} query={query} />}
    >
      <Part title="Versions">
        <PagedTable
          label="Versions"
          query={usePages('listInstalledVersions', { query: { name: query.name, limit: 10 } })}
          rowKey={keyOfRow}
          columns={[
            {
              header: 'Version',
              cell: (row) => (
                <Link search={{ digest: row.digest ?? undefined }}>
                  <Version {...row} />
                </Link>
              ),
            },
            { header: 'Source', kind: 'main', cell: ({ source }) => <Plain text={source ?? 'In no lock'} /> },
            { header: 'Machines', kind: 'number', cell: ({ machines }) => formatNumber(machines) },
          ]}
        />
      </Part>
      <Part
        title={query.digest ? 'Who has this version' : 'Who has it'}
        actions={query.digest && <Link search={{ digest: undefined }}>Show every version</Link>}
      >
        <PagedTable
          label="Who has it"
          query={usePages('listInstalls', { query }, firstRows)}
          rowKey={keyOfRow}
          columns={[{ ...machine, kind: 'main' }, version, where, status, lastUse]}
          empty={none}
        />
      </Part>
    </Page>
  );
}

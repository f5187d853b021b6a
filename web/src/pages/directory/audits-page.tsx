import { ScanSearch } from 'lucide-react';
import { levels } from '../../../../src/grant/level.ts';
import { versionStatus, type SkillVersion } from '../../../../src/protocol/directory.ts';
import { verdictSchema } from '../../../../src/protocol/report.ts';
import { usePages } from '../../api/queries.ts';
import { Filter } from '../../components/filter.tsx';
import { Link, oneOf, useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge, VersionState } from '../../skill/verdict.tsx';
import { versionLink } from '../skill/version-link.ts';

const [verdicts, statuses] = [verdictSchema.options, versionStatus.options];

export function AuditsPage() {
  const search = useSearchValues();
  const query = { verdict: oneOf(verdicts, search.verdict), status: oneOf(statuses, search.status) };
  return (
    <Page title="Audits" about="What the scan found in every version, newest first.">
      <div className="stack">
        <div className="row">
          {Object.entries({ verdict: verdicts, status: statuses }).map(([name, values]) => (
            <Filter
              key={name}
              name={name}
              label={`Filter by ${name}`}
              any={`Any ${name}`}
              choices={values.map((value) => [value, value])}
            />
          ))}
        </div>
        <PagedTable
          label="Scan results"
          query={usePages('listScans', { query })}
          rowKey={({ name, version }) => `${name}@${version}`}
          columns={[
            {
              header: 'Skill',
              kind: 'main',
              cell: (row) => (
                <Titled
                  title={
                    <>
                      <Link {...versionLink(row, 'report')}>{row.name}</Link> <small>v{row.version}</small>
                    </>
                  }
                />
              ),
            },
            { header: 'Scan', kind: 'badge', cell: ({ verdict }) => <LevelBadge level={verdict} /> },
            { header: 'Findings', cell: ({ findings }) => tallyOf(findings) },
            { header: 'Status', kind: 'badge', cell: ({ status }) => <VersionState status={status} /> },
            { header: 'By', cell: ({ submittedBy }) => <Plain text={submittedBy.name} /> },
            { header: 'Scanned', cell: ({ submittedAt }) => <Time at={submittedAt} /> },
          ]}
          empty={
            <Empty
              icon={ScanSearch}
              title={query.verdict || query.status ? 'No version matches' : 'Nothing has been scanned yet'}
            />
          }
        />
      </div>
    </Page>
  );
}

function tallyOf(findings: SkillVersion['findings']) {
  const found = levels.toReversed().filter((level) => findings[level] > 0);
  return found.map((level) => `${findings[level]} ${level}`).join(', ') || <span className="soft">none</span>;
}

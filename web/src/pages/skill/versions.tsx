import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { usePages } from '../../api/queries.ts';
import { Select } from '../../components/form.tsx';
import { counted, Link, useSearchValues, useSetSearch } from '../../components/link.tsx';
import { Part } from '../../components/page.tsx';
import { Paged, Table, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge, VersionState } from '../../skill/verdict.tsx';
import { Changes } from './changes.tsx';
import { versionLink } from './version-link.ts';

export function Versions({ skill }: { skill: SkillPage }) {
  const versions = usePages('listSkillVersions', { params: { name: skill.name }, query: { limit: 10 } });
  const from = counted(useSearchValues().from);
  const setSearch = useSetSearch();
  const others = (versions.data?.pages ?? [])
    .flatMap(({ items }) => items)
    .filter(({ version, purged }) => version !== skill.version && !purged);
  const chooser = others.length > 0 && (
    <Select
      aria-label="Compare with"
      choices={[
        ['', 'Since the last approved version'],
        ...others.map(({ version }): [number, string] => [version, `Compared with v${version}`]),
      ]}
      value={from ?? ''}
      onChange={({ target }) => setSearch({ from: target.value })}
    />
  );
  return (
    <>
      <Paged query={versions}>
        {(rows) => (
          <Table
            label="Versions"
            rows={rows}
            rowKey={({ version }) => version}
            columns={[
              {
                header: 'Version',
                kind: 'main',
                cell: (row) => (
                  <Titled
                    title={
                      <>
                        <Link {...versionLink(row, 'versions')} current={row.version === skill.version}>
                          v{row.version}
                        </Link>
                        <small>
                          {[
                            row.version === skill.currentVersion && 'current',
                            row.version === skill.version && !skill.purged && 'shown below',
                          ]
                            .filter(Boolean)
                            .join(' · ')}
                        </small>
                      </>
                    }
                  >
                    {row.decision?.reason && <Plain text={`${row.decision.by.name}: ${row.decision.reason}`} />}
                  </Titled>
                ),
              },
              { header: 'Scan', kind: 'badge', cell: ({ verdict }) => <LevelBadge level={verdict} /> },
              { header: 'Status', kind: 'badge', cell: ({ status }) => <VersionState status={status} /> },
              { header: 'By', cell: ({ submittedBy }) => <Plain text={submittedBy.name} /> },
              { header: 'Submitted', cell: ({ submittedAt }) => <Time at={submittedAt} /> },
            ]}
          />
        )}
      </Paged>
      {!skill.purged && (
        <Part title={`Changes in v${skill.version}`} actions={chooser}>
          <Changes skill={skill} from={from} />
        </Part>
      )}
    </>
  );
}

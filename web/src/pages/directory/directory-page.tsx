import { LibraryBig, SearchX, Trophy } from 'lucide-react';
import type { TeamListing } from '../../../../src/protocol/directory.ts';
import { pages } from '../../../../src/protocol/pages.ts';
import { count } from '../../../../src/text/wording.ts';
import { usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Link, oneOf, useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { SearchBox } from '../../components/search-box.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled, type Column } from '../../components/table.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { Time } from '../../components/time.tsx';
import { formatNumber } from '../../components/wording.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge } from '../../skill/verdict.tsx';
import { SubmitButton } from './submit-button.tsx';

const periods = [
  ['all', 'All time'],
  ['month', '30 days'],
  ['week', '7 days'],
] as const;

const columns: Column<TeamListing>[] = [
  {
    header: 'Skill',
    kind: 'main',
    cell: ({ name, version, description }) => (
      <Titled
        title={
          <>
            <Link to={pages.skill(name)}>{name}</Link> <small>v{version}</small>
          </>
        }
      >
        <Plain text={description} />
      </Titled>
    ),
  },
  { header: 'Scan', kind: 'badge', cell: ({ verdict }) => <LevelBadge level={verdict} /> },
  { header: 'Owner', cell: ({ owner }) => <Plain text={owner.name} /> },
  { header: 'Updated', cell: ({ updatedAt }) => <Time at={updatedAt} /> },
  { header: 'Installs', kind: 'number', cell: ({ installs }) => formatNumber(installs) },
];

export function DirectoryPage() {
  const { me } = useSession();
  const { q = '', period: chosen } = useSearchValues();
  const period = oneOf(['month', 'week'], chosen) ?? 'all';
  const words = q.trim();
  const tabs = periods.map(([value, label]) => ({
    label,
    search: { period: value === 'all' ? undefined : value },
    current: value === period,
  }));
  return (
    <Page
      title="Directory"
      about="Skills that were scanned here and approved by an admin."
      actions={me && <SubmitButton />}
    >
      <div className="stack">
        <div className="row">
          <SearchBox name="q" label="Search skills" shortcut />
          {!words && <Tabs label="Count installs over" look="segments" tabs={tabs} />}
        </div>
        {words ? <Results words={words} /> : <Leaderboard period={period} />}
      </div>
    </Page>
  );
}

function Results({ words }: { words: string }) {
  const found = usePages('searchSkills', { query: { q: words } });
  const total = found.data?.pages[0]?.total;
  return (
    <>
      <small role="status">{total !== undefined && `${count(total, 'skill')} found`}</small>
      <PagedTable
        label="Search results"
        query={found}
        columns={columns}
        rowKey={({ name }) => name}
        empty={
          <Empty icon={SearchX} title="No skill matches">
            No name or description has any of these words. Try others for the same task.
          </Empty>
        }
      />
    </>
  );
}

function Leaderboard({ period }: { period: (typeof periods)[number][0] }) {
  return (
    <PagedTable
      label="Leaderboard"
      query={usePages('getLeaderboard', { query: { period } })}
      columns={[{ header: '#', kind: 'rank', cell: (_, index) => index + 1 }, ...columns]}
      rowKey={({ name }) => name}
      empty={
        period === 'all' ? (
          <Empty icon={LibraryBig} title="No skill is approved yet">
            A skill is listed here once a member has submitted it and an admin has approved it.
          </Empty>
        ) : (
          <Empty icon={Trophy} title="Nothing was installed in this time" />
        )
      }
    />
  );
}

import { GitFork } from 'lucide-react';
import { pages } from '../../../../src/protocol/pages.ts';
import { remoteRepository, upstreamLabel } from '../../../../src/protocol/provenance.ts';
import type { Followed } from '../../../../src/protocol/upstreams.ts';
import { useApi, usePages } from '../../api/queries.ts';
import { Copyable } from '../../components/copyable.tsx';
import { Link } from '../../components/link.tsx';
import { Page, Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { Watch } from './watch.tsx';

const rereadMs = 3000;

export function UpstreamsPage() {
  return (
    <Page
      title="Upstreams"
      about="Skills that were copied from another source. What changes there goes to the review queue."
    >
      <Loaded query={useApi('getUpstreamWatch', {}, { refetchInterval: rereadMs })}>
        {(watch) => <Watch watch={watch} />}
      </Loaded>
      <Part title="Followed skills">
        <PagedTable
          label="Followed skills"
          query={usePages('listUpstreams', {}, { refetchInterval: 5 * rereadMs })}
          rowKey={({ name }) => name}
          columns={[
            {
              header: 'Skill',
              kind: 'main',
              cell: ({ name, version, upstream }) => (
                <Titled
                  title={
                    <>
                      <Link to={pages.skill(name)}>{name}</Link> <small>v{version}</small>
                    </>
                  }
                >
                  <Plain text={upstreamLabel(upstream)} />
                </Titled>
              ),
            },
            { header: 'Follows', cell: ({ upstream }) => <Plain text={follows(upstream)} /> },
            { header: 'Waiting', cell: (row) => <Waiting skill={row} /> },
          ]}
          empty={
            <Empty icon={GitFork} title="No approved skill names a source">
              Copy some in, then approve them:
              <Copyable command what="the command" text="skillmoat publish OWNER/REPO --team" />
            </Empty>
          }
        />
      </Part>
    </Page>
  );
}

function follows({ source, sourceType, edited, refType, ref, commit }: Followed['upstream']): string {
  if (sourceType === 'git' && !remoteRepository.test(source)) return "Nothing: it is on someone's disk";
  if (edited) return 'Edited, so changes are only reported';
  if (refType === 'commit') return 'Pinned';
  if (refType === 'tag') return 'Newer tags';
  return ref ?? (commit ? 'The default branch' : 'The newest');
}

function Waiting({ skill: { name, later } }: { skill: Followed }) {
  const pending = later.find(({ status }) => status === 'pending');
  if (!pending) return <span className="soft">nothing</span>;
  return (
    <Link to="/review" search={{ skill: `${name}@${pending.version}` }}>
      Review v{pending.version}
    </Link>
  );
}

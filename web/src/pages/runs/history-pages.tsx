import { Play, SearchX } from 'lucide-react';
import { useMemo } from 'react';
import { runStatuses } from '../../../../src/protocol/run.ts';
import { runOrigins } from '../../../../src/protocol/runs.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { count } from '../../../../src/text/wording.ts';
import { usePages } from '../../api/queries.ts';
import { Filter } from '../../components/filter.tsx';
import { Link, counted, oneOf, useSearchValues } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { SearchBox } from '../../components/search-box.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Prose } from '../../components/wording.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { costOf } from '../costs/money.ts';
import { PersonFilter, ProjectFilter } from '../projects/filters.tsx';
import { ProjectFrame } from '../projects/project-frame.tsx';
import { projectPath } from '../projects/project.ts';
import { Duration, PullRequestLink, RunState, statusLooks } from './run-parts.tsx';

export function RunsPage() {
  return (
    <Page title="Runs" about="The runs of all your projects, newest first.">
      <History />
    </Page>
  );
}

export function ProjectRunsPage() {
  return <ProjectFrame tab="runs">{({ id }) => <History projectId={id} />}</ProjectFrame>;
}

function History({ projectId }: { projectId?: string }) {
  const search = useSearchValues();
  const days = counted(search.days);
  const since = useMemo(() => days && new Date(Date.now() - Math.min(days, 3660) * 86_400_000).toISOString(), [days]);
  const filters = {
    skill: search.skill?.trim() || undefined,
    status: oneOf(runStatuses, search.status),
    origin: oneOf(runOrigins, search.origin),
    originId: search.originId,
    userId: search.user,
    since: since || undefined,
  };
  const query = { ...filters, projectId: projectId ?? search.project };
  const all = <Link to={projectId ? projectPath(projectId, 'runs') : '/runs'}>Show all runs</Link>;
  return (
    <div className="stack">
      <div className="filters row">
        <SearchBox name="skill" label="Skill's name" shortcut />
        {!projectId && <ProjectFilter />}
        <Filter
          name="status"
          label="Status"
          any="Any status"
          choices={runStatuses.map((status) => [status, statusLooks[status].label])}
        />
        <PersonFilter />
        <Filter name="origin" label="Origin" any="Any origin" choices={runOrigins.map((origin) => [origin, origin])} />
        <Filter
          name="days"
          label="Period"
          any="Any time"
          choices={[1, 7, 30, 90].map((each) => [String(each), `Last ${each === 1 ? '24 hours' : count(each, 'day')}`])}
        />
      </div>
      {filters.originId && (
        <p className="soft">
          These are the runs of one {filters.origin ?? 'schedule or trigger'}. {all}
        </p>
      )}
      <PagedTable
        label="Runs"
        query={usePages('listRuns', { query }, { refetchInterval: 5000 })}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Run',
            kind: 'main',
            cell: ({ id, project, skill, reason, pullRequest, changedFileCount }) => (
              <Titled
                title={
                  <>
                    <Link to={projectPath(project.id, 'runs', id)}>
                      <Plain text={skill} />
                    </Link>
                    {!projectId && <small>{oneLine(project.name, 40)}</small>}
                  </>
                }
              >
                {pullRequest ? (
                  <PullRequestLink {...pullRequest}>
                    #{pullRequest.number} {pullRequest.state}
                  </PullRequestLink>
                ) : reason ? (
                  <Prose text={reason} />
                ) : (
                  changedFileCount > 0 && `${count(changedFileCount, 'file')} changed`
                )}
              </Titled>
            ),
          },
          { header: 'Status', kind: 'badge', cell: (run) => <RunState run={run} /> },
          {
            header: 'By',
            cell: ({ startedBy, origin }) => (
              <>
                {oneLine(startedBy.name, 30)} {origin !== 'manual' && <small>by {origin}</small>}
              </>
            ),
          },
          { header: 'Started', cell: ({ createdAt }) => <Time at={createdAt} /> },
          { header: 'Time', kind: 'number', cell: (run) => <Duration run={run} /> },
          { header: 'Cost', kind: 'number', cell: costOf },
        ]}
        empty={
          Object.values({ ...filters, project: search.project }).some(Boolean) ? (
            <Empty icon={SearchX} title="No run matches">
              {all}
            </Empty>
          ) : (
            <Empty icon={Play} title="Nothing has run yet">
              An operator starts a run from a project's page, or sets a schedule or a trigger.
            </Empty>
          )
        }
      />
    </div>
  );
}

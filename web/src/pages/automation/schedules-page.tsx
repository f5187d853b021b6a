import { CalendarClock, Plus } from 'lucide-react';
import type { Project } from '../../../../src/protocol/projects.ts';
import { labelOf } from '../../../../src/protocol/runs.ts';
import { mostFailuresInARow, type Schedule } from '../../../../src/protocol/schedules.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { count } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { DialogButton } from '../../components/dialog.tsx';
import { Link } from '../../components/link.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Prose, sentence } from '../../components/wording.tsx';
import { ProjectFrame } from '../projects/project-frame.tsx';
import { operates, projectPath } from '../projects/project.ts';
import { MissingSkill } from './missing-skill.tsx';
import { RowActions } from './row-actions.tsx';
import { RowProblem, RowStatus } from './row-status.tsx';
import { ScheduleFields, scheduleTermsOf } from './schedule-fields.tsx';

export function SchedulesPage() {
  return <ProjectFrame tab="schedules">{(project) => <Schedules project={project} />}</ProjectFrame>;
}

function Schedules({ project }: { project: Project }) {
  const params = { projectId: project.id };
  return (
    <div className="stack">
      <div className="row spread">
        <p className="soft">
          A schedule's runs never overlap, and {mostFailuresInARow} failures in a row switch it off.
        </p>
        {operates(project) && (
          <DialogButton
            button={{ icon: Plus, children: 'New schedule' }}
            title="New schedule"
            wide
            submit="Create schedule"
            action={(values) => api.createSchedule({ params, body: scheduleTermsOf(values) })}
            done="Created the schedule."
          >
            <ScheduleFields project={project} />
          </DialogButton>
        )}
      </div>
      <PagedTable
        label="Schedules"
        query={usePages('listSchedules', { params }, { refetchInterval: 10_000 })}
        rowKey={({ id }) => id}
        columns={[
          { header: 'Schedule', kind: 'main', cell: (schedule) => <Summary project={project} schedule={schedule} /> },
          { header: 'Status', kind: 'badge', cell: (schedule) => <RowStatus {...schedule} /> },
          { header: 'Next', cell: ({ nextAt, problem }) => nextAt && !problem && <Time at={nextAt} /> },
          { header: 'Last', cell: (schedule) => <LastFiring schedule={schedule} /> },
          operates(project) && {
            header: 'Actions',
            kind: 'actions',
            cell: (schedule) => <Changes project={project} schedule={schedule} />,
          },
        ]}
        empty={
          <Empty icon={CalendarClock} title="There are no schedules">
            A schedule runs a skill at set times, such as each weekday morning.
          </Empty>
        }
      />
    </div>
  );
}

function Summary({ project, schedule }: { project: Project; schedule: Schedule }) {
  const { id, projectId, name, cron, timeZone, run, owner, disabledReason, failuresInARow, lastFiring } = schedule;
  const setback =
    disabledReason ?? lastFiring?.reason ?? (failuresInARow > 0 && `${count(failuresInARow, 'failure')} in a row`);
  return (
    <>
      <Titled
        title={
          <Link to={projectPath(projectId, 'runs')} search={{ origin: 'schedule', originId: id }}>
            {oneLine(name)}
          </Link>
        }
      >
        {oneLine(labelOf(run))} at <code>{oneLine(cron)}</code> in {timeZone}, as {oneLine(owner.name)}
      </Titled>
      <MissingSkill {...schedule} />
      {schedule.problem ? (
        <RowProblem project={project} problem={schedule.problem} />
      ) : (
        setback && (
          <p className="problem" data-tone={disabledReason ? 'bad' : 'warning'}>
            <Prose text={sentence(setback)} />
          </p>
        )
      )}
    </>
  );
}

function LastFiring({ schedule: { projectId, lastFiring } }: { schedule: Schedule }) {
  if (!lastFiring) return 'never';
  const { at, outcome, runId } = lastFiring;
  return (
    <>
      {runId ? <Link to={projectPath(projectId, 'runs', runId)}>{outcome}</Link> : outcome} <Time at={at} />
    </>
  );
}

function Changes({ project, schedule }: { project: Project; schedule: Schedule }) {
  const params = { projectId: project.id, scheduleId: schedule.id };
  const name = oneLine(schedule.name);
  return (
    <RowActions
      name={name}
      owner={schedule.owner}
      enabled={schedule.enabled}
      fields={<ScheduleFields project={project} schedule={schedule} />}
      wholeValues={{ run: schedule.run }}
      termsOf={scheduleTermsOf}
      update={(body) => api.updateSchedule({ params, body })}
      remove={() => api.deleteSchedule({ params })}
    />
  );
}

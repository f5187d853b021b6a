import type { UpstreamWatch } from '../../../../src/protocol/upstreams.ts';
import { count } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { Callout } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { SelectField } from '../../components/form.tsx';
import { Facts, Part } from '../../components/page.tsx';
import { Table } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { sentence } from '../../components/wording.tsx';
import { Plain } from '../../skill/revealed.tsx';

const periods = new Map([
  [1, 'Every hour'],
  [24, 'Every day'],
  [168, 'Every week'],
]);

/** The schedule on which a runner looks upstream, and what it last found. */
export function Watch({ watch: { schedule, last } }: { watch: UpstreamWatch }) {
  const runners = useApi('listRunners', { query: { limit: 500 } }).data?.items;
  const runner = runners?.find(({ id }) => id === schedule?.runnerId);
  const period = schedule && (periods.get(schedule.everyHours) ?? `Every ${schedule.everyHours} hours`);
  const actions = (
    <div className="row">
      {schedule && (
        <ActionButton
          action={() => api.setUpstreamWatch({ body: { schedule: null } })}
          done="Stopped looking upstream."
        >
          Stop
        </ActionButton>
      )}
      {!!runners?.length && (
        <DialogButton
          button={{ children: schedule ? 'Change or check now' : 'Set a schedule' }}
          title="Look upstream on a schedule"
          submit="Save and check now"
          action={({ text }) =>
            api.setUpstreamWatch({
              body: { schedule: { runnerId: text('runner'), everyHours: Number(text('hours')) } },
            })
          }
          done="Saved the schedule."
        >
          <p>
            The runner fetches from its own list of hosts, and submits what has changed in your name. It approves
            nothing.
          </p>
          <SelectField
            label="Runner"
            name="runner"
            defaultValue={runner?.id}
            choices={runners.map(({ id, name }): [string, string] => [id, name])}
          />
          <SelectField
            label="How often"
            name="hours"
            defaultValue={schedule?.everyHours ?? 24}
            choices={[...(schedule ? new Map(periods).set(schedule.everyHours, period!) : periods)]}
          />
        </DialogButton>
      )}
    </div>
  );
  return (
    <Part title="Schedule" actions={actions}>
      {!schedule && (
        <p className="soft">
          No runner looks upstream. Give one a schedule, or run <code>skillmoat publish --upstream -y</code> in CI.
        </p>
      )}
      {schedule && runners && runner?.status !== 'online' && (
        <Callout tone="warning" title={`Its runner ${runner ? 'is offline' : 'was removed'}, so nothing is checked.`} />
      )}
      <Facts
        facts={{
          Checks: period,
          Runner: runner && <Plain text={runner.name} />,
          'Submits as': schedule && <Plain text={schedule.owner.name} />,
          Next: schedule && <Time at={schedule.nextAt} />,
          Last: last && (
            <>
              <Time at={last.at} />, {count(last.checked, 'skill')} checked
            </>
          ),
        }}
      />
      {last?.problem && (
        <Callout tone="warning" title={<Plain text={sentence(`the last check ended early: ${last.problem}`)} />} />
      )}
      <Table
        label="Found by the last check"
        rows={last?.outcomes ?? []}
        rowKey={({ name }) => name}
        columns={[
          { header: 'Skill', cell: ({ name }) => <Plain text={name} /> },
          { header: 'Last check', cell: ({ status }) => status },
          {
            header: 'Details',
            kind: 'main',
            cell: ({ version, reason }) => <Plain text={reason ?? `As v${version}`} />,
          },
        ]}
      />
    </Part>
  );
}

import { Plus, Trash2, Wallet } from 'lucide-react';
import { useState } from 'react';
import { alertThresholds, budgetSchema, isNearLimit, type Budget } from '../../../../src/protocol/budgets.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { count } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Badge, Status, type Tone } from '../../components/badge.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { SelectField, TextField, type Values } from '../../components/form.tsx';
import { Page } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { useMemberChoices, useProjectChoices } from '../projects/choices.ts';
import { Gauge } from './gauge.tsx';
import { spendingOf } from './money.ts';
import { TimeZoneField } from './time-zone-field.tsx';

const periods = { day: 'Daily', week: 'Weekly', month: 'Monthly' };

export function BudgetsPage() {
  const { isAdmin } = useSession();
  return (
    <Page
      title="Budgets"
      about={`A budget alerts at ${new Intl.ListFormat('en-GB').format(alertThresholds.map(String))}% of its limit. One that stops refuses new runs until it resets, and never ends a run that has started.`}
      actions={isAdmin && <CreateButton />}
    >
      <PagedTable
        label="Budgets"
        query={usePages('listBudgets', {}, { refetchInterval: 10_000 })}
        rowKey={({ id }) => id}
        columns={[
          { header: 'Budget', kind: 'main', cell: (budget) => <Spending budget={budget} /> },
          { header: 'Spent', kind: 'number', cell: spendingOf },
          { header: 'Status', kind: 'badge', cell: (budget) => <BudgetState budget={budget} /> },
          { header: 'Resets', cell: ({ resetsAt }) => <Time at={resetsAt} /> },
          isAdmin && { header: 'Actions', kind: 'actions', cell: (budget) => <Changes budget={budget} /> },
        ]}
        empty={
          <Empty icon={Wallet} title="There are no budgets">
            An admin can set one for a project or a member.
          </Empty>
        }
      />
    </Page>
  );
}

const holderOf = ({ project, user }: Budget) => oneLine(project?.name ?? user?.name ?? '');

function toneOf({ spentUsd, limitUsd }: Budget): Tone | undefined {
  if (spentUsd >= limitUsd) return 'bad';
  return isNearLimit({ spentUsd, limitUsd }) ? 'warning' : undefined;
}

function Spending({ budget }: { budget: Budget }) {
  const { project, period, timeZone, action, spentUsd, limitUsd, unpricedRuns } = budget;
  return (
    <>
      <Titled
        title={
          <>
            {holderOf(budget)} <small>{project ? 'project' : 'member'}</small>
            {unpricedRuns > 0 && <Badge tone="unknown">{count(unpricedRuns, 'unpriced run')}</Badge>}
          </>
        }
      >
        {periods[period]} in {timeZone}; {action === 'stop' ? 'stops new runs' : 'only alerts'}
      </Titled>
      <Gauge share={spentUsd / limitUsd} tone={toneOf(budget)} />
    </>
  );
}

function BudgetState({ budget }: { budget: Budget }) {
  const alert = budget.alerts.at(-1);
  if (budget.stopped) return <Status tone="bad">stopped</Status>;
  if (!alert) return <Status tone="good">within</Status>;
  return <Status tone={toneOf(budget) ?? 'info'}>reached {alert.percent}%</Status>;
}

function CreateButton() {
  return (
    <DialogButton
      button={{ tone: 'primary', icon: Plus, children: 'New budget' }}
      title="New budget"
      submit="Create budget"
      action={(values) =>
        api.createBudget({
          body: { projectId: values.optional('projectId'), userId: values.optional('userId'), ...termsOf(values) },
        })
      }
      done="Created the budget."
    >
      <HolderFields />
      <TermFields />
    </DialogButton>
  );
}

function Changes({ budget }: { budget: Budget }) {
  const params = { budgetId: budget.id };
  const name = `the ${periods[budget.period].toLowerCase()} budget of ${holderOf(budget)}`;
  return (
    <>
      <DialogButton
        button={{ children: 'Edit', 'aria-label': `Edit ${name}` }}
        title={`Edit ${name}`}
        submit="Save"
        action={(values) => api.updateBudget({ params, body: values.changesIn(termsOf) })}
        done="Saved the budget."
      >
        <TermFields budget={budget} />
      </DialogButton>
      <DialogButton
        button={{ tone: 'quiet', icon: Trash2, 'aria-label': `Delete ${name}`, title: 'Delete' }}
        title={`Delete ${name}?`}
        submit="Delete"
        danger
        action={() => api.deleteBudget({ params })}
        done="Deleted the budget."
      >
        <p>It no longer alerts or stops anything.</p>
      </DialogButton>
    </>
  );
}

function HolderFields() {
  const [kind, setKind] = useState('projectId');
  const [projects, members] = [useProjectChoices(), useMemberChoices()];
  const [label, choices] = kind === 'projectId' ? ['Project', projects] : ['Member', members];
  return (
    <div className="field-row">
      <SelectField
        label="For"
        choices={{ projectId: 'A project', userId: 'A member' }}
        value={kind}
        onChange={({ target }) => setKind(target.value)}
      />
      <SelectField key={kind} label={label} name={kind} choices={[['', 'Choose one'], ...(choices ?? [])]} required />
    </div>
  );
}

function TermFields({ budget }: { budget?: Budget }) {
  return (
    <>
      <div className="field-row">
        <TextField
          label="Limit in US dollars"
          name="limitUsd"
          type="number"
          min={0.0001}
          step="any"
          defaultValue={budget?.limitUsd}
          required
        />
        <SelectField label="Period" name="period" choices={periods} defaultValue={budget?.period ?? 'month'} />
      </div>
      <div className="field-row">
        <SelectField
          label="At the limit"
          name="action"
          choices={{ stop: 'Stop new runs', alert: 'Only alert' }}
          defaultValue={budget?.action}
        />
        <TimeZoneField zone={budget?.timeZone} />
      </div>
    </>
  );
}

function termsOf({ text, number }: Values) {
  return {
    limitUsd: number('limitUsd')!,
    period: budgetSchema.shape.period.parse(text('period')),
    action: budgetSchema.shape.action.parse(text('action')),
    timeZone: text('timeZone'),
  };
}

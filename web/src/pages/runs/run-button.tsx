import { useNavigate } from '@tanstack/react-router';
import { Play } from 'lucide-react';
import { useState } from 'react';
import { isNearLimit } from '../../../../src/protocol/budgets.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import type { RunRequest } from '../../../../src/protocol/runs.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { Callout } from '../../components/badge.tsx';
import type { ButtonProps } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Time } from '../../components/time.tsx';
import { spendingOf } from '../costs/money.ts';
import { projectPath } from '../projects/project.ts';
import { RunFields, runRequestOf } from './run-fields.tsx';

interface RunButtonProps {
  project: Project;
  request?: Partial<RunRequest>;
  button: ButtonProps;
}

/** Opens the Run dialog, and then the page of the run that it starts. */
export function RunButton({ project, request, button }: RunButtonProps) {
  const navigate = useNavigate();
  return (
    <DialogButton
      button={{ icon: Play, ...button }}
      title={`${request && !request.skill ? 'Start a task' : 'Run a skill'} in ${oneLine(project.name)}`}
      wide
      submit="Start run"
      action={(values) =>
        api.startRun({ params: { projectId: project.id }, body: { ...runRequestOf(values), key: values.text('key') } })
      }
      onDone={({ id }) => void navigate({ to: projectPath(project.id, 'runs', id) })}
    >
      <RetryKey />
      <RunFields project={project} request={request} />
      <BudgetNotices projectId={project.id} />
    </DialogButton>
  );
}

/** Pressing Start again after a lost answer makes no second run. */
function RetryKey() {
  const [key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join('-'));
  return <input type="hidden" name="key" value={key} />;
}

function BudgetNotices({ projectId }: { projectId: string }) {
  const budgets = useApi('listBudgets', { query: { projectId } }).data?.items ?? [];
  return budgets.filter(isNearLimit).map((budget) => (
    <Callout
      key={budget.id}
      tone="warning"
      title={`${budget.project ? "The project's" : 'Your'} budget is ${budget.spentUsd < budget.limitUsd ? 'nearly ' : ''}used up`}
    >
      {spendingOf(budget)} is spent. It resets <Time at={budget.resetsAt} />
      {budget.stopped && ', and no run starts until then'}.
    </Callout>
  ));
}

import { KeyRound, Plus, Webhook } from 'lucide-react';
import { useState } from 'react';
import type { Project } from '../../../../src/protocol/projects.ts';
import { labelOf } from '../../../../src/protocol/runs.ts';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { Status } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { Copyable } from '../../components/copyable.tsx';
import { Dialog, DialogButton } from '../../components/dialog.tsx';
import { Link } from '../../components/link.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { codeInWords } from '../../components/wording.tsx';
import { ProjectFrame } from '../projects/project-frame.tsx';
import { operates, projectPath } from '../projects/project.ts';
import { MissingSkill } from './missing-skill.tsx';
import { RowActions } from './row-actions.tsx';
import { RowProblem, RowStatus } from './row-status.tsx';
import { TriggerFields, triggerTermsOf } from './trigger-fields.tsx';
import { TriggerSecret } from './trigger-secret.tsx';

export function TriggersPage() {
  return <ProjectFrame tab="triggers">{(project) => <Triggers project={project} />}</ProjectFrame>;
}

function Triggers({ project }: { project: Project }) {
  const params = { projectId: project.id };
  return (
    <div className="stack">
      <div className="row spread">
        <p className="soft">A trigger starts a run when another system sends it a signed request.</p>
        {operates(project) && (
          <DialogButton
            button={{ icon: Plus, children: 'New trigger' }}
            title="New trigger"
            wide
            submit="Create trigger"
            action={(values) => api.createTrigger({ params, body: triggerTermsOf(values) })}
            result={(trigger) => <TriggerSecret trigger={trigger} />}
          >
            <TriggerFields project={project} />
          </DialogButton>
        )}
      </div>
      <PagedTable
        label="Triggers"
        query={usePages('listTriggers', { params })}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Trigger',
            kind: 'main',
            cell: ({ id, name, run, owner, problem }) => (
              <>
                <Titled
                  title={
                    <Link to={projectPath(project.id, 'runs')} search={{ origin: 'trigger', originId: id }}>
                      {oneLine(name)}
                    </Link>
                  }
                >
                  {oneLine(labelOf(run))} {run.arguments && <code>{oneLine(run.arguments, 80)}</code>} as{' '}
                  {oneLine(owner.name)}
                </Titled>
                <MissingSkill projectId={project.id} run={run} owner={owner} />
                {problem && <RowProblem project={project} problem={problem} />}
              </>
            ),
          },
          {
            header: 'Status',
            kind: 'badge',
            cell: (trigger) => <RowStatus {...trigger} />,
          },
          { header: 'Limit', cell: ({ perHour }) => `${perHour} an hour` },
          {
            header: 'Actions',
            kind: 'actions',
            cell: (trigger) => (
              <>
                <DeliveriesButton trigger={trigger} />
                {operates(project) && <Changes project={project} trigger={trigger} />}
              </>
            ),
          },
        ]}
        empty={
          <Empty icon={Webhook} title="There are no triggers">
            Use one to run a skill from CI, an issue tracker or an alert.
          </Empty>
        }
      />
    </div>
  );
}

function Changes({ project, trigger }: { project: Project; trigger: Trigger }) {
  const params = { projectId: project.id, triggerId: trigger.id };
  const name = oneLine(trigger.name);
  return (
    <RowActions
      name={name}
      owner={trigger.owner}
      enabled={trigger.enabled}
      fields={<TriggerFields project={project} trigger={trigger} />}
      wholeValues={{ run: trigger.run, fields: trigger.fields }}
      termsOf={triggerTermsOf}
      update={(body) => api.updateTrigger({ params, body })}
      remove={() => api.deleteTrigger({ params })}
    >
      <DialogButton
        button={{
          tone: 'quiet',
          icon: KeyRound,
          'aria-label': `Replace the secret of ${name}`,
          title: 'Replace the secret',
        }}
        title={`Replace the secret of ${name}`}
        wide
        submit="Replace"
        action={() => api.rotateTriggerSecret({ params })}
        result={(rotated) => <TriggerSecret trigger={rotated} />}
      >
        <p>The present secret stops working at once, and the trigger's runs become yours.</p>
      </DialogButton>
    </RowActions>
  );
}

function DeliveriesButton({ trigger }: { trigger: Trigger }) {
  const [isOpen, setOpen] = useState(false);
  const { id: triggerId, projectId, url } = trigger;
  const title = `Deliveries of ${oneLine(trigger.name)}`;
  const query = usePages(
    'listDeliveries',
    { params: { projectId, triggerId } },
    { enabled: isOpen, refetchInterval: 5000 },
  );
  return (
    <>
      <Button aria-label={title} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Deliveries
      </Button>
      {isOpen && (
        <Dialog title={title} wide onClose={() => setOpen(false)}>
          <div className="stack">
            <Copyable what="the trigger's address" text={url} />
            <PagedTable
              label="Deliveries"
              query={query}
              rowKey={({ id }) => id}
              columns={[
                { header: 'Delivery', kind: 'main', cell: ({ id }) => <code>{id}</code> },
                {
                  header: 'Outcome',
                  kind: 'badge',
                  cell: ({ runId, refusal }) =>
                    runId ? (
                      <Link to={projectPath(projectId, 'runs', runId)}>started a run</Link>
                    ) : (
                      <Status tone="bad">{codeInWords(refusal ?? 'refused')}</Status>
                    ),
                },
                { header: 'Received', cell: ({ at }) => <Time at={at} /> },
              ]}
              empty={<p className="panel panel-body soft">None with a right signature in the last 30 days.</p>}
            />
          </div>
        </Dialog>
      )}
    </>
  );
}

import './run.css';
import { Check, CircleDashed, CircleStop, LoaderCircle, RotateCw, SquareTerminal } from 'lucide-react';
import { lazy, Suspense, useRef, useState } from 'react';
import type { Project } from '../../../../src/protocol/projects.ts';
import { isFinal, runPhases } from '../../../../src/protocol/run.ts';
import type { Run } from '../../../../src/protocol/runs.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { count } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { usePathParams } from '../../components/link.tsx';
import { Page, Part } from '../../components/page.tsx';
import { Loaded, Loading } from '../../components/states.tsx';
import { Time } from '../../components/time.tsx';
import { Prose, sentence } from '../../components/wording.tsx';
import { operates, projectPath, useProject } from '../projects/project.ts';
import { useFollowing } from './follow-run.ts';
import { RunButton } from './run-button.tsx';
import { RunFacts } from './run-facts.tsx';
import { RunLog } from './run-log.tsx';
import { RunState, statusLooks } from './run-parts.tsx';
import { RunResults } from './run-results.tsx';

const RunTerminal = lazy(async () => ({ default: (await import('./terminal/run-terminal.tsx')).RunTerminal }));

export function RunPage() {
  const { projectId, runId } = usePathParams<'projectId' | 'runId'>();
  const { isAdmin } = useSession();
  const project = useProject().data;
  const query = useApi('getRun', { params: { projectId, runId } });
  const following = useFollowing(projectId, runId);
  const [wantsTerminal, setWantsTerminal] = useState(false);
  const attachButton = useRef<HTMLButtonElement>(null);
  const leaveTerminal = () => {
    setWantsTerminal(false);
    attachButton.current?.focus();
  };
  const run = query.data;
  const mayAttach = isAdmin && run?.status === 'running';

  return (
    <Page
      parent={run && { label: run.project.name, to: projectPath(projectId, 'runs') }}
      title={run?.skill ?? 'Run'}
      badges={run && <RunState run={run} />}
      about={
        run && (
          <>
            Started <Time at={run.createdAt} /> by {oneLine(run.startedBy.name)}
            {run.origin !== 'manual' && `'s ${run.origin}`}
          </>
        )
      }
      actions={
        run && (
          <>
            {mayAttach && (
              <Button ref={attachButton} icon={SquareTerminal} onClick={() => setWantsTerminal(!wantsTerminal)}>
                {wantsTerminal ? 'Detach' : 'Attach'}
              </Button>
            )}
            {project && operates(project) && <OperatorAction project={project} run={run} />}
          </>
        )
      }
    >
      <Loaded query={query}>
        {(shown) => (
          <>
            {isFinal(shown.status) ? <Ending run={shown} /> : <Phases run={shown} />}
            {mayAttach && wantsTerminal && (
              <Part title="Terminal">
                <Suspense fallback={<Loading />}>
                  <RunTerminal projectId={projectId} runId={runId} onLeave={leaveTerminal} />
                </Suspense>
              </Part>
            )}
            <div className="run with-side">
              <div className="page">
                <RunResults run={shown} />
                <Part title="Log">
                  <RunLog {...following} />
                </Part>
              </div>
              <RunFacts run={shown} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function OperatorAction({ project, run }: { project: Project; run: Run }) {
  if (isFinal(run.status))
    return <RunButton project={project} request={run.request} button={{ icon: RotateCw, children: 'Run again' }} />;
  return (
    !run.cancelRequested && (
      <DialogButton
        button={{ icon: CircleStop, children: 'Cancel run' }}
        title="Stop this run?"
        submit="Stop the run"
        danger
        action={() => api.cancelRun({ params: { projectId: project.id, runId: run.id } })}
      >
        <p>The agent is stopped as soon as the runner hears of it. What it has cost so far still counts.</p>
        {run.request.output === 'pr' && (
          <p>
            {run.phase === 'publishing' || project.runner?.status !== 'online'
              ? `The ${run.phase === 'publishing' ? 'run is already publishing' : 'runner is offline'}, so a pull request may still be opened.`
              : 'No pull request is opened, unless the run has begun to push by then.'}
          </p>
        )}
      </DialogButton>
    )
  );
}

function Phases({ run: { phase, request } }: { run: Run }) {
  const phases = runPhases.filter((each) => each !== 'done' && (each !== 'publishing' || request.output === 'pr'));
  const now = runPhases.indexOf(phase);
  return (
    <ol className="phases" aria-label="Phases">
      {phases.map((each) => (
        <li key={each} aria-current={each === phase ? 'step' : undefined} data-passed={runPhases.indexOf(each) < now}>
          {each === phase ? (
            <LoaderCircle className="spin" />
          ) : runPhases.indexOf(each) < now ? (
            <Check />
          ) : (
            <CircleDashed />
          )}{' '}
          {each}
        </li>
      ))}
    </ol>
  );
}

function Ending({ run: { status, reason, denialCount } }: { run: Run }) {
  if (status === 'succeeded' && denialCount > 0)
    return (
      <Callout tone="warning" title={`The run succeeded with ${count(denialCount, 'call')} denied`}>
        <Prose
          text={`${reason ? `${sentence(reason)} ` : ''}Its work may be incomplete. The denials are listed below.`}
        />
      </Callout>
    );
  if (!reason || reason === status) return null;
  if (status === 'succeeded') return <Callout tone="neutral" title={<Prose text={sentence(reason)} />} />;
  const { tone, label } = statusLooks[status];
  return (
    <Callout tone={tone} title={`The run ${status === 'cancelled' ? 'was ' : ''}${label}`}>
      <Prose text={sentence(reason)} />
    </Callout>
  );
}

import type { Project } from '../../../../src/protocol/projects.ts';
import { Status } from '../../components/badge.tsx';
import { sentence } from '../../components/wording.tsx';
import { operates } from '../projects/project.ts';

interface RowStatusProps {
  enabled: boolean;
  problem: string | null;
  /** Why the server switched it off. */
  disabledReason?: string | null;
}

/** Whether a schedule or a trigger starts runs. */
export function RowStatus({ enabled, problem, disabledReason }: RowStatusProps) {
  if (!enabled) return <Status tone={disabledReason ? 'bad' : 'neutral'}>off</Status>;
  return problem ? <Status tone="bad">stopped</Status> : <Status tone="good">on</Status>;
}

/** Why it cannot start runs, and the remedy that is open to the reader. */
export function RowProblem({ project, problem }: { project: Project; problem: string }) {
  return (
    <p className="problem" data-tone="bad">
      {sentence(problem)} {operates(project) ? 'Edit it to make it yours.' : 'An operator can take it over.'}
    </p>
  );
}

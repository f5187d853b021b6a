import type { Schedule } from '../../../../src/protocol/schedules.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';

/** Warns that the skill of a schedule or a trigger is gone, before a run fails for it. */
export function MissingSkill({ projectId, run, owner }: Pick<Schedule, 'projectId' | 'run' | 'owner'>) {
  const isMine = useSession().me?.id === owner.id;
  const { data } = useApi('listProjectSkills', { params: { projectId }, query: { profile: run.profile } });
  if (!run.skill || !data?.refreshedAt || data.problem) return null;
  if (data.combined.some(({ name, runnable }) => name === run.skill && runnable)) return null;
  return (
    <p className="problem" data-tone="warning">
      The project cannot run {oneLine(run.skill)}, so its runs will fail
      {/* Only its owner can see what their account holds. */}
      {!isMine && ` unless the account of ${oneLine(owner.name)} has that skill`}.
    </p>
  );
}

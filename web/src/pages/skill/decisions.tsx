import { Ban, Check } from 'lucide-react';
import { needsForce } from '../../../../src/grant/level.ts';
import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { DialogButton } from '../../components/dialog.tsx';
import { TextArea } from '../../components/form.tsx';
import { OverrideVerdict } from '../../skill/override-verdict.tsx';
import { closedWith, ConfirmSameFiles, effectOfApproving, effectOfRevoking } from './consequences.tsx';

/** What an admin can decide about a version in its present status. */
export function Decisions({ skill, onDecided }: { skill: SkillPage; onDecided?: () => void }) {
  const { name, version, status, verdict } = skill;
  const { isAdmin } = useSession();
  const params = { name, version };
  const title = `${name} v${version}`;
  const alsoClosed = closedWith(skill).map((other) => other.version);
  const mustForce = needsForce(verdict);
  const reason = (
    <TextArea
      label="Reason"
      hint="Anyone who opens this version will read it."
      name="reason"
      maxLength={1000}
      required
    />
  );
  if (!isAdmin) return null;

  if (status === 'approved')
    return (
      <DialogButton
        button={{ icon: Ban, children: 'Revoke' }}
        title={`Revoke ${title}?`}
        submit="Revoke"
        danger
        action={({ text }) => api.revokeSkill({ params, body: { reason: text('reason'), alsoClosed } })}
        done={`Revoked ${title}${alsoClosed.map((other) => `, v${other}`).join('')}.`}
      >
        <p>
          This cannot be undone. On each machine that hears of it, <code>skillmoat check</code> fails and the guard
          refuses the skill. {effectOfRevoking(skill)}
        </p>
        {reason}
        <ConfirmSameFiles skill={skill} />
      </DialogButton>
    );

  return (
    status === 'pending' && (
      <>
        <DialogButton
          button={{ children: 'Reject' }}
          title={`Reject ${title}?`}
          submit="Reject"
          danger
          action={({ text }) => api.rejectSkill({ params, body: { reason: text('reason') } })}
          done={`Rejected ${title}.`}
          onDone={onDecided}
        >
          {reason}
        </DialogButton>
        <DialogButton
          button={{ tone: mustForce ? 'plain' : 'primary', icon: Check, children: 'Approve' }}
          title={`Approve ${title}?`}
          submit="Approve"
          danger={mustForce}
          action={({ optional, checked }) =>
            api.approveSkill({ params, body: { reason: optional('reason'), force: checked('force') } })
          }
          done={`Approved ${title}.`}
          onDone={onDecided}
        >
          <p>{effectOfApproving(skill)}</p>
          <TextArea label="Note (optional)" name="reason" maxLength={1000} />
          {mustForce && <OverrideVerdict verdict={verdict} />}
        </DialogButton>
      </>
    )
  );
}

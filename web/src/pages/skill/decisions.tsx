import { Ban, Check } from 'lucide-react';
import { needsForce } from '../../../../src/grant/level.ts';
import type { SkillVersion } from '../../../../src/protocol/directory.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { DialogButton } from '../../components/dialog.tsx';
import { TextArea } from '../../components/form.tsx';
import { OverrideVerdict } from '../../skill/override-verdict.tsx';

/** What an admin can decide about a version in its present status. */
export function Decisions({ skill: { name, version, status, verdict } }: { skill: SkillVersion }) {
  const { isAdmin } = useSession();
  const params = { name, version };
  const title = `${name} v${version}`;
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
        action={({ text }) => api.revokeSkill({ params, body: { reason: text('reason') } })}
        done={`Revoked ${title}.`}
      >
        <p>
          This cannot be undone. On each machine that hears of it, <code>skillmoat check</code> fails and the guard
          refuses the skill.
        </p>
        {reason}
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
        >
          <p>Everyone on the team will be able to install it.</p>
          <TextArea label="Note (optional)" name="reason" maxLength={1000} />
          {mustForce && <OverrideVerdict verdict={verdict} />}
        </DialogButton>
      </>
    )
  );
}

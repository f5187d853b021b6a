import { Trash2, Undo2 } from 'lucide-react';
import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { DialogButton } from '../../components/dialog.tsx';
import { TextArea } from '../../components/form.tsx';
import { ConfirmSameFiles } from './consequences.tsx';

/** The ways in which a version's files are deleted: its author withdraws it, or an admin purges it. */
export function Removal({ skill }: { skill: SkillPage }) {
  const { name, version, status, purged, submittedBy } = skill;
  const { me, isAdmin } = useSession();
  const params = { name, version };
  const title = `${name} v${version}`;
  const aftermath = 'If it held a credential, revoke that too: members may have read it, and backups keep it.';
  if (purged) return null;
  if (status === 'pending' && submittedBy.id === me?.id)
    return (
      <DialogButton
        button={{ icon: Undo2, children: 'Withdraw' }}
        title={`Withdraw ${title}?`}
        submit="Withdraw"
        danger
        action={() => api.withdrawSkill({ params })}
        done={`Withdrew ${title}.`}
      >
        <p>It leaves the review queue, and its files are deleted. {aftermath}</p>
      </DialogButton>
    );
  return (
    isAdmin && (
      <DialogButton
        button={{ icon: Trash2, children: 'Purge' }}
        title={`Purge ${title}?`}
        submit="Purge"
        danger
        action={({ text }) => api.purgeSkill({ params, body: { reason: text('reason') } })}
        done={`Purged ${title}.`}
      >
        <p>
          Its files, description and report are deleted for good{status === 'approved' && ', and it is revoked'}.{' '}
          {aftermath}
        </p>
        <TextArea
          label="Reason"
          hint="Anyone who opens this version will read it."
          name="reason"
          maxLength={1000}
          required
        />
        <ConfirmSameFiles skill={skill} purging />
      </DialogButton>
    )
  );
}

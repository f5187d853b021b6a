import { UserPlus } from 'lucide-react';
import { teamRole, type Member } from '../../../../src/protocol/members.ts';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Badge, Status } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { Copyable } from '../../components/copyable.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Checkbox, SelectField, TextField } from '../../components/form.tsx';
import { Page, Part } from '../../components/page.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';

const roles = { member: 'Member', admin: 'Admin' };

export function MembersPage() {
  const { me } = useSession();
  return (
    <Page title="Members" about="Nobody can sign up: people join by invitation." actions={<InviteButton />}>
      <PagedTable
        label="Members"
        query={usePages('listMembers', {})}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Member',
            kind: 'main',
            cell: ({ id, name, email }) => (
              <Titled
                title={
                  <>
                    <Plain text={name} /> {id === me?.id && <small>you</small>}
                  </>
                }
              >
                {email}
              </Titled>
            ),
          },
          {
            header: 'Role',
            kind: 'badge',
            cell: ({ role }) => <Badge tone={role === 'admin' ? 'info' : 'neutral'}>{role}</Badge>,
          },
          {
            header: 'Status',
            kind: 'badge',
            cell: ({ disabled }) => (
              <Status tone={disabled ? 'neutral' : 'good'}>{disabled ? 'disabled' : 'active'}</Status>
            ),
          },
          { header: 'Joined', cell: ({ createdAt }) => <Time at={createdAt} /> },
          { header: 'Actions', kind: 'actions', cell: (member) => <EditButton member={member} /> },
        ]}
      />
      <Part title="Open invitations">
        <PagedTable
          label="Open invitations"
          query={usePages('listInvitations', {})}
          rowKey={({ id }) => id}
          columns={[
            { header: 'Email', kind: 'main', cell: ({ email }) => email },
            { header: 'Role', kind: 'badge', cell: ({ role }) => <Badge>{role}</Badge> },
            { header: 'Invited by', cell: ({ invitedBy }) => invitedBy && <Plain text={invitedBy.name} /> },
            { header: 'Expires', cell: ({ expiresAt }) => <Time at={expiresAt} /> },
            {
              header: 'Actions',
              kind: 'actions',
              cell: ({ id, email }) => (
                <ActionButton
                  aria-label={`Withdraw the invitation for ${email}`}
                  action={() => api.deleteInvitation({ params: { invitationId: id } })}
                  done={`Withdrew the invitation for ${email}.`}
                >
                  Withdraw
                </ActionButton>
              ),
            },
          ]}
          empty={<p className="panel panel-body soft">None.</p>}
        />
      </Part>
    </Page>
  );
}

function InviteButton() {
  return (
    <DialogButton
      button={{ tone: 'primary', icon: UserPlus, children: 'Invite' }}
      title="Invite someone"
      submit="Create link"
      action={({ text }) =>
        api.createInvitation({ body: { email: text('email'), role: teamRole.parse(text('role')) } })
      }
      result={({ email, url }) => (
        <>
          <p>
            Send this link to <strong>{email}</strong>. It works once, for seven days, and is not shown again.
          </p>
          <Copyable what="the link" text={url} />
        </>
      )}
    >
      <TextField label="Email" name="email" type="email" autoComplete="off" required />
      <RoleField />
    </DialogButton>
  );
}

function EditButton({ member: { id, email, role, disabled } }: { member: Member }) {
  return (
    <DialogButton
      button={{ children: 'Edit', 'aria-label': `Edit ${email}` }}
      title={`Edit ${email}`}
      submit="Save"
      action={({ changesIn }) =>
        api.updateMember({
          params: { userId: id },
          body: changesIn(({ text, checked }) => ({
            role: teamRole.parse(text('role')),
            disabled: checked('disabled'),
          })),
        })
      }
      done={`Saved ${email}.`}
    >
      <RoleField role={role} />
      {role === 'admin' && (
        <small>If they stop being an admin, their open invitations still work, but make only members.</small>
      )}
      <Checkbox
        label="Disabled"
        hint="They cannot sign in, and their tokens and open invitations are revoked. What they stored is kept."
        name="disabled"
        defaultChecked={disabled}
      />
    </DialogButton>
  );
}

function RoleField({ role }: { role?: Member['role'] }) {
  return (
    <SelectField
      label="Role"
      hint="Admins review skills, set policy and manage members."
      name="role"
      choices={roles}
      defaultValue={role}
    />
  );
}

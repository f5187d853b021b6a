import { useQuery } from '@tanstack/react-query';
import { UserPlus, X } from 'lucide-react';
import { allPages } from '../../../../src/protocol/all-pages.ts';
import { projectRole, type ProjectMember } from '../../../../src/protocol/members.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Badge } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { SelectField } from '../../components/form.tsx';
import { Part } from '../../components/page.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { useMemberChoices } from './choices.ts';

export function ProjectMembers({ project: { id: projectId } }: { project: Project }) {
  const { isAdmin } = useSession();
  return (
    <Part title="Members">
      <PagedTable
        label="Members"
        query={usePages('listProjectMembers', { params: { projectId } })}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Member',
            kind: 'main',
            cell: ({ name, email }) => <Titled title={<Plain text={name} />}>{email}</Titled>,
          },
          {
            header: 'Role',
            kind: 'badge',
            cell: ({ role }) => <Badge tone={role === 'operator' ? 'info' : 'neutral'}>{role}</Badge>,
          },
          isAdmin && {
            header: 'Actions',
            kind: 'actions',
            cell: (member) => (
              <>
                <RoleButton projectId={projectId} member={member} />
                <ActionButton
                  tone="quiet"
                  icon={X}
                  aria-label={`Remove ${member.email}`}
                  action={() => api.removeProjectMember({ params: { projectId, userId: member.id } })}
                  done={`Removed ${member.email} from the project.`}
                />
              </>
            ),
          },
        ]}
        empty={<p className="panel panel-body soft">Nobody but the admins, who operate every project.</p>}
      />
      {isAdmin && (
        <div>
          <RoleButton projectId={projectId} />
        </div>
      )}
    </Part>
  );
}

/** Changes a member's role or, without one, adds someone. */
function RoleButton({ projectId, member }: { projectId: string; member?: ProjectMember }) {
  const { data: joined } = useQuery({
    queryKey: ['all project members', projectId],
    queryFn: () => allPages((query) => api.listProjectMembers({ params: { projectId }, query })),
    enabled: !member,
  });
  const people = (useMemberChoices() ?? []).filter(([id]) => joined?.every((each) => each.id !== id));
  return (
    <DialogButton
      button={
        member
          ? { children: 'Edit', 'aria-label': `Edit ${member.email}` }
          : { icon: UserPlus, children: 'Add a member' }
      }
      title={member ? `Edit ${member.email}` : 'Add a member'}
      submit={member ? 'Save' : 'Add'}
      action={({ text }) => {
        const role = projectRole.parse(text('role'));
        return member
          ? api.setProjectMember({ params: { projectId, userId: member.id }, body: { role } })
          : api.addProjectMember({ params: { projectId }, body: { userId: text('userId'), role } });
      }}
      done={({ email, role }) => `${email} is now ${role === 'viewer' ? 'a viewer' : 'an operator'}.`}
    >
      {!member && <SelectField label="Member" name="userId" choices={[['', 'Choose someone'], ...people]} required />}
      <SelectField
        label="Role"
        hint="Viewers see skills and runs. Operators also search, install, run and cancel."
        name="role"
        choices={{ viewer: 'Viewer', operator: 'Operator' }}
        defaultValue={member?.role}
      />
    </DialogButton>
  );
}

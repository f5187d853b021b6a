import { useNavigate } from '@tanstack/react-router';
import { FolderGit2, Plus } from 'lucide-react';
import { oneLine } from '../../../../src/text/printable.ts';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Badge } from '../../components/badge.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Link } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { RunnerStatus } from '../runners/runner-status.tsx';
import { ProjectFields, projectTermsOf } from './project-fields.tsx';
import { placeOf } from './project-frame.tsx';
import { projectPath } from './project.ts';

export function ProjectsPage() {
  const { isAdmin } = useSession();
  return (
    <Page
      title="Projects"
      about="Repositories in which the team installs and runs skills."
      actions={isAdmin && <CreateButton />}
    >
      <PagedTable
        label="Projects"
        query={usePages('listProjects', {}, { refetchInterval: 10_000 })}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Project',
            kind: 'main',
            cell: (project) => (
              <Titled
                title={
                  <Link to={projectPath(project.id)}>
                    <Plain text={project.name} />
                  </Link>
                }
              >
                <Plain text={placeOf(project)} />
              </Titled>
            ),
          },
          { header: 'Runner', cell: ({ runner }) => runner && oneLine(runner.name, 40) },
          { header: 'Status', kind: 'badge', cell: ({ runner }) => <RunnerStatus runner={runner} /> },
          !isAdmin && { header: 'Your role', kind: 'badge', cell: ({ role }) => <Badge>{role}</Badge> },
        ]}
        empty={
          <Empty icon={FolderGit2} title={isAdmin ? 'There are no projects' : 'You are in no project'}>
            {isAdmin ? 'Make one of a git repository that is on a runner.' : 'An admin can add you to one.'}
          </Empty>
        }
      />
    </Page>
  );
}

function CreateButton() {
  const navigate = useNavigate();
  return (
    <DialogButton
      button={{ tone: 'primary', icon: Plus, children: 'New project' }}
      title="New project"
      wide
      submit="Create project"
      action={(values) => api.createProject({ body: projectTermsOf(values) })}
      onDone={({ id }) => void navigate({ to: projectPath(id) })}
    >
      <ProjectFields />
    </DialogButton>
  );
}

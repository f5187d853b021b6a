import { useNavigate } from '@tanstack/react-router';
import type { Project } from '../../../../src/protocol/projects.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { Copyable } from '../../components/copyable.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Form } from '../../components/form.tsx';
import { Facts, Part } from '../../components/page.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { ProjectFields, projectTermsOf } from './project-fields.tsx';
import { ProjectFrame } from './project-frame.tsx';
import { ProjectMembers } from './project-members.tsx';
import { defaultProfileOf } from './project.ts';

export function SettingsPage() {
  const { isAdmin } = useSession();
  return (
    <ProjectFrame tab="settings">
      {(project) => (
        <div className="project-settings">
          <div className="page">
            <Part title="Repository and defaults">
              <div className="panel panel-body">
                {isAdmin ? <SettingsForm project={project} /> : <SettingsFacts project={project} />}
              </div>
            </Part>
            {isAdmin && <Webhook project={project} />}
          </div>
          <div className="page">
            <ProjectMembers project={project} />
            {isAdmin && <Deletion project={project} />}
          </div>
        </div>
      )}
    </ProjectFrame>
  );
}

function SettingsForm({ project }: { project: Project }) {
  return (
    <Form
      submit="Save settings"
      action={(values) =>
        api.updateProject({
          params: { projectId: project.id },
          body: project.runner ? values.changesIn(projectTermsOf) : projectTermsOf(values),
        })
      }
      done="Saved the settings."
    >
      <ProjectFields project={project} />
    </Form>
  );
}

function SettingsFacts({ project }: { project: Project }) {
  return (
    <Facts
      facts={{
        Runner: project.runner && <Plain text={project.runner.name} />,
        Repository: <Plain text={project.path} />,
        'Base branch': <Plain text={project.base} />,
        'Default profile': oneLine(defaultProfileOf(project) ?? ''),
        'Permission mode': project.permissionMode,
        'Your role': project.role,
      }}
    />
  );
}

function Webhook({ project: { id, webhookUrl } }: { project: Project }) {
  return (
    <Part title="GitHub webhook">
      <div className="panel panel-body stack">
        <p className="soft">With a webhook, the list of skills refreshes at each push.</p>
        {webhookUrl && <Copyable what="the webhook's address" text={webhookUrl} />}
        <div>
          <DialogButton
            button={{ children: webhookUrl ? 'Replace the secret' : 'Set up a webhook' }}
            title="GitHub webhook"
            submit="Create secret"
            action={() => api.rotateWebhookSecret({ params: { projectId: id } })}
            result={({ url, secret }) => (
              <>
                <p>
                  In the repository's settings on GitHub, add a webhook for pushes with the content type{' '}
                  <code>application/json</code>, this address and this secret. The secret is not shown again.
                </p>
                <Copyable what="the address" text={url} />
                <Copyable what="the secret" text={secret} />
              </>
            )}
          >
            <p>{webhookUrl ? 'The present secret stops working at once.' : 'GitHub signs each push with a secret.'}</p>
          </DialogButton>
        </div>
      </div>
    </Part>
  );
}

function Deletion({ project }: { project: Project }) {
  const navigate = useNavigate();
  const name = oneLine(project.name);
  return (
    <Part title="Deletion">
      <div className="panel panel-body row spread">
        <p className="soft">The repository is not touched.</p>
        <DialogButton
          button={{ children: 'Delete project' }}
          title={`Delete ${name}?`}
          submit="Delete"
          danger
          action={() => api.deleteProject({ params: { projectId: project.id } })}
          onDone={() => void navigate({ to: '/projects' })}
          done={`Deleted ${name}.`}
        >
          <p>Its runs, schedules, triggers and budgets go with it. This cannot be undone.</p>
        </DialogButton>
      </div>
    </Part>
  );
}

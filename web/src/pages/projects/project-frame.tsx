import './projects.css';
import type { ReactNode } from 'react';
import type { Project } from '../../../../src/protocol/projects.ts';
import { Callout } from '../../components/badge.tsx';
import { Page } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { RunnerStatus } from '../runners/runner-status.tsx';
import { RunButton } from '../runs/run-button.tsx';
import { operates, projectPath, useProject } from './project.ts';

const tabs = {
  skills: 'Skills',
  personas: 'Personas',
  find: 'Find',
  runs: 'Runs',
  schedules: 'Schedules',
  triggers: 'Triggers',
  settings: 'Settings',
};

interface FrameProps {
  tab: keyof typeof tabs;
  children: (project: Project) => ReactNode;
}

/** The heading and tabs that a project's pages share. */
export function ProjectFrame({ tab, children }: FrameProps) {
  const query = useProject();
  const project = query.data;
  return (
    <Page
      parent={{ label: 'Projects', to: '/projects' }}
      title={project?.name ?? 'Project'}
      badges={project && <RunnerStatus runner={project.runner} />}
      about={project && <Plain text={placeOf(project)} />}
      actions={
        project &&
        operates(project) && <RunButton project={project} button={{ tone: 'primary', children: 'Run a skill' }} />
      }
    >
      <Loaded query={query}>
        {(shown) => (
          <>
            <RunnerNotice project={shown} />
            <Tabs
              label="Views of this project"
              tabs={Object.entries(tabs)
                .filter(([name]) => name !== 'find' || operates(shown))
                .map(([name, label]) => ({
                  label,
                  to: name === 'skills' ? projectPath(shown.id) : projectPath(shown.id, name),
                  current: name === tab,
                }))}
            />
            {children(shown)}
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function placeOf({ github, path, base }: Project): string {
  return `${github ?? path}, branch ${base}`;
}

function RunnerNotice({ project: { runner } }: { project: Project }) {
  if (runner?.status === 'online') return null;
  return runner ? (
    <Callout tone="warning" title={<Plain text={`The runner ${runner.name} is offline`} />}>
      New runs wait for it. Searching and installing need it now.
    </Callout>
  ) : (
    <Callout tone="warning" title="This project has no runner">
      Its runner was revoked. An admin can choose another in the project's settings.
    </Callout>
  );
}

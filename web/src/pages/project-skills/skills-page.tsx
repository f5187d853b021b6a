import { Blocks, RefreshCw } from 'lucide-react';
import type { ProjectSkills } from '../../../../src/protocol/project-skills.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { Callout } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { Link } from '../../components/link.tsx';
import { Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Table, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { ProjectFrame } from '../projects/project-frame.tsx';
import { operates, projectPath } from '../projects/project.ts';
import { PullRequestLink } from '../runs/run-parts.tsx';
import { InstalledTable, RunSkillButton } from './installed-table.tsx';

export function SkillsPage() {
  return <ProjectFrame tab="skills">{(project) => <Skills project={project} />}</ProjectFrame>;
}

function Skills({ project }: { project: Project }) {
  const query = useApi('listProjectSkills', { params: { projectId: project.id } }, { refetchInterval: 5000 });
  return (
    <Loaded query={query}>
      {(skills) => (
        <>
          {skills.problem && (
            <Callout tone="warning" title="This list may be out of date or incomplete">
              <Plain text={skills.problem} />
            </Callout>
          )}
          {skills.proposals.length > 0 && (
            <Callout tone="info" title="Open pull requests">
              <div className="row">
                {skills.proposals.map(({ url, branch }) => (
                  <PullRequestLink key={url} url={url}>
                    <Plain text={branch} />
                  </PullRequestLink>
                ))}
              </div>
            </Callout>
          )}
          <Part title="In the project" actions={<Freshness project={project} skills={skills} />}>
            <InstalledTable
              project={project}
              skills={skills}
              group="project"
              empty={<NoSkills project={project} skills={skills} />}
            />
          </Part>
          <AccountSkills project={project} skills={skills} />
          {(['profile', 'plugin'] as const)
            .filter((group) => skills.installed.some((skill) => skill.group === group))
            .map((group) => (
              <Part key={group} title={group === 'profile' ? "In the runner's profiles" : 'From plugins'}>
                <InstalledTable project={project} skills={skills} group={group} />
              </Part>
            ))}
        </>
      )}
    </Loaded>
  );
}

interface SkillsProps {
  project: Project;
  skills: ProjectSkills;
}

function Freshness({ project, skills: { commit, refreshedAt } }: SkillsProps) {
  return (
    <div className="row">
      <small>
        {commit && refreshedAt ? (
          <>
            <Plain text={`origin/${project.base} at ${commit.slice(0, 7)}`} />, read <Time at={refreshedAt} />
          </>
        ) : (
          'The runner has not read it yet'
        )}
      </small>
      {operates(project) && (
        <ActionButton
          icon={RefreshCw}
          action={() => api.refreshProjectSkills({ params: { projectId: project.id } })}
          done="Refreshed the skills."
        >
          Refresh
        </ActionButton>
      )}
    </div>
  );
}

function NoSkills({ project, skills }: SkillsProps) {
  if (!skills.refreshedAt)
    return (
      <Empty icon={Blocks} title="Its skills are not known yet">
        They appear here once the runner has read the base branch.
      </Empty>
    );
  return (
    <Empty icon={Blocks} title="The base branch has no skills">
      {operates(project) ? <Link to={projectPath(project.id, 'find')}>Find one</Link> : 'An operator can find one'} and
      install it by pull request. It appears here once that is merged.
    </Empty>
  );
}

function AccountSkills({ project, skills }: SkillsProps) {
  const own = skills.combined.filter(({ from }) => from === 'account');
  return (
    own.length > 0 && (
      <Part title="From your account">
        <Table
          label="Account skills"
          rows={own}
          rowKey={({ name }) => name}
          columns={[
            {
              header: 'Skill',
              kind: 'main',
              cell: ({ name, description }) => (
                <Titled title={<Plain text={name} />}>
                  <Plain text={description} />
                </Titled>
              ),
            },
            operates(project) && {
              header: 'Actions',
              kind: 'actions',
              cell: ({ name, runnable }) => runnable && <RunSkillButton project={project} skill={name} />,
            },
          ]}
        />
      </Part>
    )
  );
}

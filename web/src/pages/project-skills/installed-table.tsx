import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { InstalledSkill } from '../../../../src/protocol/link/skills.ts';
import type { ProjectSkills } from '../../../../src/protocol/project-skills.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { listSome } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';
import { Callout, Badge } from '../../components/badge.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Link } from '../../components/link.tsx';
import { Table, Titled } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { defaultProfileOf, operates, projectPath } from '../projects/project.ts';
import { RunButton } from '../runs/run-button.tsx';
import { ChangeOutcome } from './change-outcome.tsx';
import { projectFolderOf } from './project-folder.ts';

interface InstalledProps {
  project: Project;
  skills: ProjectSkills;
  group: InstalledSkill['group'];
  empty?: ReactNode;
}

export function InstalledTable({ project, skills: { installed, combined }, group, empty }: InstalledProps) {
  const { isAdmin } = useSession();
  const mayChange = { project: operates(project), profile: isAdmin, plugin: false }[group];
  const rows = installed.filter((skill) => skill.group === group);
  const winners = new Map(combined.map((skill) => [skill.name, skill]));
  /** The skill of this name that a run gets. It is known for the default profile only. */
  const winnerOver = ({ name, profile }: InstalledSkill) =>
    profile === null || profile === defaultProfileOf(project) ? winners.get(name) : undefined;
  const isShadowed = (skill: InstalledSkill) => (winnerOver(skill)?.from ?? group) !== group;
  return (
    <Table
      label={`Skills of the ${group}`}
      rows={rows}
      rowKey={({ profile, path }) => `${profile}/${path}`}
      empty={empty}
      columns={[
        {
          header: 'Skill',
          kind: 'main',
          cell: (skill) => (
            <>
              <Titled
                title={
                  <>
                    <Plain text={skill.name} />
                    <small>{oneLine(skill.path, 80)}</small>
                    {!skill.runnable && <Badge tone="warning">not runnable</Badge>}
                    {isShadowed(skill) && <Badge>shadowed by the {winnerOver(skill)!.from}</Badge>}
                    {!isShadowed(skill) && winnerOver(skill)?.shadows.includes('account') && (
                      <Badge>shadows your own</Badge>
                    )}
                  </>
                }
              >
                <Plain text={skill.description} />
              </Titled>
              {skill.problem && (
                <p className="problem" data-tone="warning">
                  <Plain text={skill.problem} />
                </p>
              )}
            </>
          ),
        },
        group !== 'project' && { header: 'Profile', cell: ({ profile }) => oneLine(profile ?? '', 40) },
        rows.some(({ provenance }) => provenance) && {
          header: 'Source',
          cell: ({ provenance }) =>
            provenance && (
              <>
                {oneLine(provenance.source, 40)}
                {provenance.ref && provenance.ref !== provenance.commit && `#${oneLine(provenance.ref, 40)}`}{' '}
                {provenance.commit && <code className="soft">{oneLine(provenance.commit.slice(0, 7))}</code>}
              </>
            ),
        },
        operates(project) && {
          header: 'Actions',
          kind: 'actions',
          cell: (skill) => (
            <>
              {mayChange && <UpdateLink project={project} skill={skill} />}
              {skill.runnable && !isShadowed(skill) && (
                <RunSkillButton project={project} skill={skill.name} profile={skill.profile ?? undefined} />
              )}
              {mayChange && <RemoveButton project={project} skill={skill} others={rows} />}
            </>
          ),
        },
      ]}
    />
  );
}

export function RunSkillButton({ project, ...request }: { project: Project; skill: string; profile?: string }) {
  const button = { children: 'Run', 'aria-label': `Run ${oneLine(request.skill)}` };
  return <RunButton project={project} request={request} button={button} />;
}

interface ChangeProps {
  project: Project;
  skill: InstalledSkill;
}

function UpdateLink({ project, skill: { name, provenance, group, profile, runtime } }: ChangeProps) {
  // A runner fetches from git repositories only.
  return (
    provenance &&
    ['github', 'gitlab', 'git'].includes(provenance.sourceType ?? 'git') && (
      <Link
        className="button"
        aria-label={`Update ${oneLine(name)}`}
        to={projectPath(project.id, 'inspect')}
        search={{
          source: provenance.ref ? `${provenance.source}#${encodeURIComponent(provenance.ref)}` : provenance.source,
          skill: provenance.skill,
          target: group,
          profile: profile ?? profileFor(project, runtime),
        }}
      >
        Update
      </Link>
    )
  );
}

function RemoveButton({ project, skill, others }: ChangeProps & { others: readonly InstalledSkill[] }) {
  const dependants = others.flatMap((other) => (other.needs?.includes(skill.name) ? other.name : []));
  const name = oneLine(skill.name);
  const profile = skill.profile ?? undefined;
  return (
    <DialogButton
      button={{ tone: 'quiet', icon: Trash2, 'aria-label': `Remove ${name}`, title: 'Remove' }}
      title={`Remove ${name}?`}
      submit={profile ? 'Remove' : 'Open pull request'}
      danger
      action={() =>
        api.uninstallSkill({
          params: { projectId: project.id },
          body: { skill: skill.name, target: profile ? 'profile' : 'project', profile },
        })
      }
      result={profile ? undefined : (change) => <ChangeOutcome change={change} />}
      done={profile && `Removed ${name}.`}
    >
      <p>
        {profile
          ? `It is taken out of the profile ${oneLine(profile)} at once, for every project on this runner.`
          : 'It stays in the project until the pull request is merged.'}
      </p>
      {dependants.length > 0 && (
        <Callout tone="warning" title={oneLine(`It is needed by ${listSome(dependants)}, which may stop working.`)} />
      )}
    </DialogButton>
  );
}

/** A profile's runtime picks the project's folder, so an update needs one whose runtime reads the skill's. */
function profileFor(project: Project, runtime: InstalledSkill['runtime']): string | undefined {
  const fitting =
    project.runner?.profiles.filter((profile) => projectFolderOf(profile.runtime) === projectFolderOf(runtime)) ?? [];
  return (fitting.find(({ name }) => name === defaultProfileOf(project)) ?? fitting[0])?.name;
}

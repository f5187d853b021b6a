import { UserRound } from 'lucide-react';
import type { PersonaSummary } from '../../../../src/protocol/personas.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { useApi } from '../../api/queries.ts';
import { Callout } from '../../components/badge.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Table, Titled } from '../../components/table.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { ProjectFrame } from '../projects/project-frame.tsx';
import { operates } from '../projects/project.ts';
import { RunButton } from '../runs/run-button.tsx';

export function PersonasPage() {
  return <ProjectFrame tab="personas">{(project) => <Personas project={project} />}</ProjectFrame>;
}

function Personas({ project }: { project: Project }) {
  const query = useApi('listProjectPersonas', { params: { projectId: project.id } }, { refetchInterval: 5000 });
  return (
    <Loaded query={query}>
      {({ items, problem }) => (
        <>
          {problem && (
            <Callout tone="warning" title="This list may be out of date or incomplete">
              <Plain text={problem} />
            </Callout>
          )}
          {items.length > 0 ? (
            <PersonaTable project={project} personas={items} />
          ) : (
            <Empty icon={UserRound} title="The base branch has no personas">
              Commit one as <code>.agents/SLUG/persona.md</code>, with a role and the skills that its tasks get.
            </Empty>
          )}
          {items.map((persona) => (
            <Remarks key={persona.slug} persona={persona} />
          ))}
        </>
      )}
    </Loaded>
  );
}

function PersonaTable({ project, personas }: { project: Project; personas: PersonaSummary[] }) {
  return (
    <Table
      label="Personas"
      rows={personas}
      rowKey={({ slug }) => slug}
      columns={[
        {
          header: 'Persona',
          kind: 'main',
          cell: ({ slug, name, role }) => (
            <Titled title={<Plain text={name} />}>
              <Plain text={role ?? `.agents/${slug}`} />
            </Titled>
          ),
        },
        { header: 'Skills', cell: ({ skills }) => oneLine(skills.join(', '), 80) || 'None' },
        {
          header: 'Agent',
          cell: ({ runtime, model }) => oneLine([runtime ?? 'Default', model ?? []].flat().join(', '), 60),
        },
        operates(project) && {
          header: 'Actions',
          kind: 'actions',
          cell: ({ slug, name, errors }) =>
            errors.length === 0 && (
              <RunButton
                project={project}
                request={{ persona: slug }}
                button={{ children: 'Start a task', 'aria-label': `Start a task for ${oneLine(name)}` }}
              />
            ),
        },
      ]}
    />
  );
}

function Remarks({ persona: { slug, errors, warnings } }: { persona: PersonaSummary }) {
  const remarks = [...errors.map(({ message }) => message), ...warnings];
  return (
    remarks.length > 0 && (
      <Callout tone="warning" title={<Plain text={errors.length > 0 ? `${slug} cannot run` : `Check ${slug}`} />}>
        <Plain text={remarks.join('; ')} />
      </Callout>
    )
  );
}

import { useNavigate } from '@tanstack/react-router';
import { Search, SearchX } from 'lucide-react';
import type { Project } from '../../../../src/protocol/projects.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { useApi } from '../../api/queries.ts';
import { DialogButton } from '../../components/dialog.tsx';
import { TextField } from '../../components/form.tsx';
import { Link, useSearchValues } from '../../components/link.tsx';
import { SearchBox } from '../../components/search-box.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Table, Titled } from '../../components/table.tsx';
import { formatNumber } from '../../components/wording.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { ProjectFrame } from '../projects/project-frame.tsx';
import { operates, projectPath } from '../projects/project.ts';
import { OperatorsOnly } from './operators-only.tsx';

export function FindPage() {
  return (
    <ProjectFrame tab="find">
      {(project) => (operates(project) ? <Find project={project} /> : <OperatorsOnly />)}
    </ProjectFrame>
  );
}

function Find({ project }: { project: Project }) {
  const q = useSearchValues().q?.trim() ?? '';
  return (
    <div className="stack">
      <div className="row">
        <SearchBox name="q" label="Search the public directory" shortcut />
        <SourceButton project={project} />
      </div>
      {q.length < 2 ? (
        <Empty icon={Search} title="Find a skill for this project">
          The runner searches the public directory. You read each skill and its scan before anything is installed.
        </Empty>
      ) : (
        <Results projectId={project.id} q={q} />
      )}
    </div>
  );
}

function Results({ projectId, q }: { projectId: string; q: string }) {
  return (
    <Loaded query={useApi('searchSources', { params: { projectId }, query: { q } }, { staleTime: 60_000 })}>
      {({ items }) => (
        <Table
          label="Skills found"
          rows={items}
          rowKey={({ source, name }) => `${source} ${name}`}
          columns={[
            {
              header: 'Skill',
              kind: 'main',
              cell: ({ name, source }) => (
                <Titled title={<Plain text={name} />}>
                  <Plain text={source} />
                </Titled>
              ),
            },
            { header: 'Installs', kind: 'number', cell: ({ installs }) => formatNumber(installs) },
            {
              header: 'Actions',
              kind: 'actions',
              cell: ({ name, source }) => (
                <Link
                  className="button"
                  aria-label={oneLine(`Inspect ${name} from ${source}`)}
                  to={projectPath(projectId, 'inspect')}
                  search={{ source, skill: name }}
                >
                  Inspect
                </Link>
              ),
            },
          ]}
          empty={
            <Empty icon={SearchX} title="No skill matches">
              Try other words, or inspect a repository by its name.
            </Empty>
          }
        />
      )}
    </Loaded>
  );
}

function SourceButton({ project }: { project: Project }) {
  const navigate = useNavigate();
  const others = project.runner?.sourceHosts.filter((host) => host !== 'github.com') ?? [];
  return (
    <DialogButton
      button={{ children: 'Inspect a repository' }}
      title="Inspect a repository"
      submit="Inspect"
      action={({ optional }) => Promise.resolve({ source: optional('source'), skill: optional('skill') })}
      onDone={(search) => void navigate({ to: projectPath(project.id, 'inspect'), search })}
    >
      <TextField
        label="Repository"
        hint={`On GitHub${others.length > 0 ? `, or a URL on ${oneLine(others.join(', '))}` : ''}.`}
        name="source"
        placeholder="owner/repo"
        maxLength={500}
        spellCheck={false}
        required
      />
      <TextField label="Skill (optional)" name="skill" maxLength={200} spellCheck={false} />
    </DialogButton>
  );
}

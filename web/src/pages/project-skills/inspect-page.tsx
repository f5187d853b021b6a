import './inspect.css';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { ApiError } from '../../../../src/protocol/errors.ts';
import { previewMinutes, type Preview } from '../../../../src/protocol/link/skills.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import { count, formatBytes } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { Callout } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { Link, useSearchValues } from '../../components/link.tsx';
import { Facts, Page, Part } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { FileBrowser } from '../../skill/file-browser.tsx';
import { Report } from '../../skill/report.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge, verdictMeanings } from '../../skill/verdict.tsx';
import { operates, projectPath, useProject } from '../projects/project.ts';
import { Dependencies, Unmet, verdictWithDependencies } from './dependencies.tsx';
import { InstallButton } from './install-button.tsx';
import { OperatorsOnly } from './operators-only.tsx';

export function InspectPage() {
  const { source = '', skill } = useSearchValues();
  const projectQuery = useProject();
  const project = projectQuery.data;
  // What is on screen is what gets installed, so it changes only when the person asks.
  const query = useQuery({
    queryKey: ['inspectSkill', project?.id, source, skill],
    queryFn: ({ signal }) => api.inspectSkill({ params: { projectId: project!.id }, body: { source, skill }, signal }),
    enabled: project !== undefined && operates(project),
    staleTime: 'static',
    gcTime: 0,
  });
  const preview = query.data;
  const isExpired = useExpiry(query.dataUpdatedAt);
  const choices = skillsToChoose(query.error);

  return (
    <Page
      parent={project && { label: project.name, to: projectPath(project.id) }}
      title={preview?.name ?? skill ?? (source || 'Inspect')}
      badges={preview && <LevelBadge level={verdictWithDependencies(preview)} />}
      about={preview && <Plain text={preview.description} />}
      actions={
        project &&
        preview && (
          <>
            <Button busy={query.isFetching} onClick={() => void query.refetch()}>
              Inspect again
            </Button>
            {!isExpired && <InstallButton key={preview.id} project={project} preview={preview} />}
          </>
        )
      }
    >
      {isExpired && (
        <Callout tone="warning" title="This preview has expired">
          A preview lasts {previewMinutes} minutes. Inspect the skill again to install it.
        </Callout>
      )}
      <Loaded query={projectQuery}>
        {(shown) => {
          if (!operates(shown)) return <OperatorsOnly />;
          if (choices) return <SkillChoice names={choices} />;
          return <Loaded query={query}>{(data) => <Sheet project={shown} preview={data} />}</Loaded>;
        }}
      </Loaded>
    </Page>
  );
}

function Sheet({ project, preview }: { project: Project; preview: Preview }) {
  const { id: previewId, source, path, commit, digest, allowedTools, files, links, report, release } = preview;
  return (
    <>
      <Unmet preview={preview} />
      <div className="preview-facts panel panel-body">
        <Facts
          facts={{
            Verdict: verdictMeanings[verdictWithDependencies(preview)],
            Source: <Plain text={path && path !== '.' ? `${source}, in ${path}` : source} />,
            Version: release?.version && <Plain text={release.version} />,
            Licence: release && <Plain text={release.license ?? 'None given'} />,
            Commit: <code>{commit}</code>,
            Digest: <code>{digest}</code>,
            'allowed-tools': allowedTools?.length ? (
              <Chips values={allowedTools} />
            ) : allowedTools ? (
              'Empty: it may only read.'
            ) : (
              'Not declared.'
            ),
            Size: `${count(files.length, 'file')}, ${formatBytes(files.reduce((sum, { size }) => sum + size, 0))}`,
          }}
        />
      </div>
      {links.length > 0 && (
        <Callout tone="info" title={`Skipped ${count(links.length, 'link')}: a link is neither followed nor copied`}>
          <Chips values={links} />
        </Callout>
      )}
      <Report report={report} linkTo={({ file, line }) => ({ search: { file, line } })} />
      <Dependencies preview={preview} />
      <Part title="Files">
        <FileBrowser
          files={files}
          findings={report.findings}
          read={(file) => api.getPreviewFile({ params: { projectId: project.id, previewId }, query: { path: file } })}
        />
      </Part>
    </>
  );
}

function Chips({ values }: { values: string[] }) {
  return (
    <ul className="chips">
      {values.map((value, index) => (
        <li key={index}>
          <code className="chip">
            <Plain text={value} />
          </code>
        </li>
      ))}
    </ul>
  );
}

function SkillChoice({ names }: { names: string[] }) {
  return (
    <Part title={`Choose one of its ${count(names.length, 'skill')}`}>
      <ul className="skill-choice panel panel-body">
        {names.map((name) => (
          <li key={name}>
            <Link search={{ skill: name }}>
              <Plain text={name} />
            </Link>
          </li>
        ))}
      </ul>
    </Part>
  );
}

function skillsToChoose(error: Error | null): string[] | undefined {
  const names = error instanceof ApiError && error.code === 'skill_required' && error.details?.skills;
  return Array.isArray(names) ? names.map(String) : undefined;
}

/** Counts from when the preview arrived, since the runner's clock may not be the browser's. */
function useExpiry(arrivedAt: number): boolean {
  const [expired, setExpired] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setExpired(arrivedAt), previewMinutes * 60_000);
    return () => clearTimeout(timer);
  }, [arrivedAt]);
  return arrivedAt > 0 && expired === arrivedAt;
}

import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { allPages } from '../../../../src/protocol/all-pages.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import { permissionModes } from '../../../../src/protocol/run.ts';
import type { Runner } from '../../../../src/protocol/runners.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { listSome } from '../../../../src/text/wording.ts';
import { api } from '../../api/client.ts';
import { Callout } from '../../components/badge.tsx';
import { SelectField, TextField, type Values } from '../../components/form.tsx';
import { Link, oneOf } from '../../components/link.tsx';
import { Loaded } from '../../components/states.tsx';
import { ModeWarning, modesUpTo } from '../runs/permission-modes.tsx';
import { namedChoices, profileChoices } from './project.ts';

export function ProjectFields({ project }: { project?: Project }) {
  const query = useQuery({
    queryKey: ['all runners'],
    queryFn: () => allPages((page) => api.listRunners({ query: page })),
  });
  return (
    <>
      <TextField label="Name" name="name" defaultValue={project?.name} maxLength={100} autoComplete="off" required />
      <Loaded query={query}>{(runners) => <PlaceFields project={project} runners={runners} />}</Loaded>
    </>
  );
}

export function projectTermsOf({ text, optional }: Values) {
  return {
    name: text('name').trim(),
    runnerId: text('runnerId'),
    path: text('path').trim(),
    base: optional('base') ?? null,
    defaultProfile: optional('defaultProfile') ?? null,
    permissionMode: oneOf(permissionModes, text('permissionMode')),
  };
}

function PlaceFields({ project, runners }: { project?: Project; runners: Runner[] }) {
  const [runnerId, setRunnerId] = useState(project?.runner?.id);
  const [chosenMode, setMode] = useState<string | undefined>(project?.permissionMode);
  const runner =
    runners.find(({ id }) => id === runnerId) ?? runners.find(({ status }) => status === 'online') ?? runners[0];
  if (!runner)
    return (
      <Callout tone="warning" title="A project needs a runner">
        <Link to="/runners">Pair one</Link> first.
      </Callout>
    );
  const isSameRunner = runner.id === project?.runner?.id;
  const modes = modesUpTo(runner.maxPermissionMode);
  const mode = oneOf(modes, chosenMode) ?? oneOf(modes, 'acceptEdits') ?? modes.at(-1)!;
  return (
    <>
      <div className="field-row">
        <SelectField
          label="Runner"
          name="runnerId"
          choices={runners.map(({ id, name, status }) => [
            id,
            oneLine(name, 60) + (status === 'online' ? '' : ' (offline)'),
          ])}
          value={runner.id}
          onChange={({ target }) => setRunnerId(target.value)}
        />
        <TextField label="Base branch" name="base" defaultValue={project?.base} placeholder="The default branch" />
      </div>
      <TextField
        label="Repository"
        hint={`Its full path on the runner${runner.folders.length > 0 ? `, inside ${oneLine(listSome(runner.folders, 3))}` : ''}.`}
        name="path"
        defaultValue={project?.path}
        spellCheck={false}
        required
      />
      <div className="field-row">
        <SelectField
          key={runner.id}
          label="Default profile"
          name="defaultProfile"
          choices={[
            ['', "The runner's default"],
            ...profileChoices(runner, isSameRunner ? project.defaultProfile : null),
          ]}
          defaultValue={project?.defaultProfile ?? ''}
        />
        <SelectField
          label="Permission mode"
          name="permissionMode"
          choices={namedChoices(modes)}
          value={mode}
          onChange={({ target }) => setMode(target.value)}
        />
      </div>
      <ModeWarning mode={mode} />
    </>
  );
}

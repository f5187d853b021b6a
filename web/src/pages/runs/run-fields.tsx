import './run-fields.css';
import { useState } from 'react';
import type { CombinedSkill, ProjectSkills } from '../../../../src/protocol/project-skills.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import { permissionModes, runCaps, runTimeouts } from '../../../../src/protocol/run.ts';
import type { RunRequest } from '../../../../src/protocol/runs.ts';
import { skillWordsIn } from '../../../../src/skill/mentions.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Checkbox, SelectField, TextField, type Values } from '../../components/form.tsx';
import { oneOf } from '../../components/link.tsx';
import { Refusal } from '../../components/states.tsx';
import { defaultProfileOf, namedChoices, profileChoices } from '../projects/project.ts';
import { MentionField } from './mention-field.tsx';
import { ModeWarning, modesUpTo } from './permission-modes.tsx';

type Script = RunRequest['approvedScripts'][number];

interface RunFieldsProps {
  project: Project;
  /** What the fields hold at first. */
  request?: Partial<RunRequest>;
  /** Shown below the arguments, after the skill's own hint. */
  argumentsNote?: string;
}

/** What a run, a schedule and a trigger all ask. `runRequestOf` reads it. */
export function RunFields({ project, request = {}, argumentsNote }: RunFieldsProps) {
  const { isAdmin } = useSession();
  const [name, setName] = useState(request.skill ?? '');
  const [slug, setSlug] = useState(request.persona ?? '');
  const [text, setText] = useState(request.arguments ?? '');
  const [profile, setProfile] = useState(request.profile ?? '');
  const mayUseDefault = isAdmin || project.permissionMode !== 'bypassPermissions';
  const [mode, setMode] = useState<string>(request.permissionMode ?? (mayUseDefault ? '' : 'acceptEdits'));
  const params = { projectId: project.id };
  const query = { profile: profile || undefined };
  const { data, error } = useApi('listProjectSkills', { params, query }, { isPending: isUnread });
  const isRead = data !== undefined && !isUnread(data);
  const skills = data?.combined.filter(({ runnable }) => runnable) ?? [];
  const skill = skills.find((each) => each.name === name);
  const personas = useApi('listProjectPersonas', { params }, { enabled: isRead }).data?.items ?? [];
  const persona = personas.find((each) => each.slug === slug);
  const wanted = new Set([name, ...skillWordsIn(text), ...(persona?.skills ?? [])]);
  const inRun = new Set(skills.flatMap((each) => (wanted.has(each.name) ? [each.name, ...(each.needs ?? [])] : [])));
  const usualProfile = defaultProfileOf(project);
  const model = project.runner?.profiles.find((each) => each.name === (profile || usualProfile))?.model;
  const modes = modesUpTo(project.runner?.maxPermissionMode).filter((each) => isAdmin || each !== 'bypassPermissions');
  const hint = [
    skill?.argumentHint && `It takes ${oneLine(skill.argumentHint, 300)}`,
    'Type @ to load a skill',
    argumentsNote,
  ].filter(Boolean);

  return (
    <>
      {error && <Refusal error={error} />}
      {(personas.length > 0 || slug) && (
        <SelectField
          label="Persona"
          hint={
            persona &&
            oneLine([persona.role ?? persona.name, ...persona.skills.map((each) => `@${each}`)].join(' · '), 200)
          }
          name="persona"
          choices={[
            ['', 'None'],
            ...namedChoices(
              personas.flatMap((each) => (each.errors.length > 0 ? [] : each.slug)),
              slug,
            ),
          ]}
          value={slug}
          onChange={({ target }) => setSlug(target.value)}
        />
      )}
      <SelectField
        label="Skill"
        hint={skill ? oneLine(skill.description, 200) : data && whySkillsLack(data)}
        name="skill"
        choices={[
          ['', data || error ? 'None: describe a task' : 'Loading…'],
          ...namedChoices(
            skills.map((each) => each.name),
            name,
          ),
        ]}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <MentionField
        label={name ? 'Arguments' : 'Task'}
        hint={hint.join('. ')}
        name="arguments"
        rows={name ? 2 : 4}
        skills={skills}
        value={text}
        onChange={setText}
        required={!name}
        maxLength={runCaps.argumentCharacters}
      />
      <div className="run-terms">
        <SelectField
          label="Profile"
          name="profile"
          choices={[
            [
              '',
              persona?.runtime ? "The persona's" : usualProfile ? `${oneLine(usualProfile, 40)} (default)` : 'Default',
            ],
            ...profileChoices(project.runner, profile),
          ]}
          value={profile}
          onChange={({ target }) => setProfile(target.value)}
        />
        <TextField
          label="Model"
          name="model"
          defaultValue={request.model}
          placeholder={persona?.model ?? model ?? "The profile's"}
          spellCheck={false}
        />
        <SelectField
          label="Output"
          name="output"
          choices={{ report: 'Report and diff', pr: 'Pull request' }}
          defaultValue={request.output}
        />

        <SelectField
          label="Permission mode"
          name="permissionMode"
          choices={[['', `${project.permissionMode} (default)`], ...namedChoices(modes, mode)]}
          value={mode}
          onChange={({ target }) => setMode(target.value)}
        />
        <TextField
          label="Timeout in minutes"
          name="timeoutMinutes"
          type="number"
          min={0.01}
          max={runTimeouts.mostMinutes}
          step="any"
          defaultValue={request.timeoutMinutes ?? runTimeouts.defaultMinutes}
          required
        />
        <TextField
          label="Cost cap in US dollars"
          name="maxCostUsd"
          type="number"
          min={0.01}
          step="any"
          defaultValue={request.maxCostUsd}
          placeholder="None"
        />
      </div>
      <ModeWarning mode={oneOf(permissionModes, mode) ?? project.permissionMode} />
      <Scripts
        skills={skills.filter((each) => inRun.has(each.name))}
        invoked={name}
        approved={
          name === (request.skill ?? '') && slug === (request.persona ?? '') ? (request.approvedScripts ?? []) : []
        }
      />
    </>
  );
}

/** The runner reads a new project's skills after the project is made. */
function isUnread({ refreshedAt, problem }: ProjectSkills): boolean {
  return !refreshedAt && !problem;
}

function whySkillsLack({ refreshedAt, problem, combined }: ProjectSkills): string | undefined {
  if (!refreshedAt)
    return problem
      ? `The project's skills could not be read: ${problem}`
      : "The runner has yet to read the project's skills.";
  return combined.some(({ runnable }) => runnable) ? undefined : 'This project has no skill that can run.';
}

export function runRequestOf({ text, optional, number, all }: Values): RunRequest {
  return {
    skill: text('skill') || undefined,
    persona: text('persona') || undefined,
    arguments: text('arguments'),
    profile: optional('profile'),
    model: optional('model'),
    output: text('output') === 'pr' ? 'pr' : 'report',
    permissionMode: oneOf(permissionModes, text('permissionMode')),
    timeoutMinutes: number('timeoutMinutes') ?? runTimeouts.defaultMinutes,
    maxCostUsd: number('maxCostUsd'),
    approvedScripts: all('script').map((value) => JSON.parse(value) as Script),
  };
}

function Scripts({ skills, invoked, approved }: { skills: CombinedSkill[]; invoked: string; approved: Script[] }) {
  const valueOf = (script: Script) => JSON.stringify({ skill: script.skill, path: script.path });
  const own = skills.flatMap(({ name, scripts }) => scripts.map((path) => ({ skill: name, path })));
  const scripts = new Map([...own, ...approved].map((script) => [valueOf(script), script]));
  const ticked = new Set(approved.map(valueOf));
  return (
    scripts.size > 0 && (
      <fieldset className="field">
        <legend>Scripts to approve</legend>
        <small>Nobody can be asked during a run, so the guard denies a script that is not approved.</small>
        <div className="scripts">
          {Array.from(scripts, ([value, script]) => (
            <Checkbox
              key={value}
              label={oneLine(script.skill === invoked ? script.path : `${script.skill}/${script.path}`)}
              name="script"
              value={value}
              defaultChecked={ticked.has(value)}
            />
          ))}
        </div>
      </fieldset>
    )
  );
}

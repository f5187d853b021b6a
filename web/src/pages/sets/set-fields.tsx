import { useState } from 'react';
import type { SetTerms, SkillSet } from '../../../../src/protocol/sets.ts';
import { sortedUnique } from '../../../../src/text/order.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { useApi } from '../../api/queries.ts';
import { Checkbox, SelectField, TextArea, TextField, type Values } from '../../components/form.tsx';
import { useProjectChoices } from '../projects/choices.ts';

export function termsOf({ text, all, optional }: Values): SetTerms {
  const otherGroup = optional('otherGroup');
  return {
    description: text('description'),
    required: text('kind') === 'required',
    skills: text('skills').match(/[^\s,]+/g) ?? [],
    everyone: text('audience') === 'everyone',
    groups: otherGroup ? [...all('groups'), otherGroup] : all('groups'),
    projectIds: all('projectIds'),
  };
}

export function SetFields({ set: current }: { set?: SkillSet }) {
  // The form stays about what it was opened with, so that the server can tell if that has changed.
  const [set] = useState(current);
  const [isForAll, setForAll] = useState(set?.everyone ?? true);
  return (
    <>
      {set ? (
        <input type="hidden" name="updatedAt" value={set.updatedAt} />
      ) : (
        <TextField
          label="Name"
          hint="Such as backend or new-starters."
          name="name"
          maxLength={64}
          autoComplete="off"
          required
        />
      )}
      <TextField label="Description" name="description" maxLength={500} defaultValue={set?.description} />
      <TextArea
        label="Skills"
        hint="Their names in the directory, with commas or on lines of their own. The skills that they need come too."
        name="skills"
        spellCheck={false}
        defaultValue={set?.skills.map(({ name }) => name).join('\n')}
        required
      />
      <SelectField
        label="Kind"
        name="kind"
        defaultValue={set?.required === false ? 'optional' : 'required'}
        choices={{ required: 'Required', optional: 'Optional: each member chooses' }}
      />
      <SelectField
        label="For"
        name="audience"
        value={isForAll ? 'everyone' : 'some'}
        onChange={({ target }) => setForAll(target.value === 'everyone')}
        choices={{ everyone: 'Everyone', some: 'Some groups or projects' }}
      />
      {!isForAll && <Audience set={set} />}
    </>
  );
}

function Audience({ set }: { set?: SkillSet }) {
  const known = useApi('listGroups', {}).data?.items.map(({ name }) => name) ?? [];
  const groups = sortedUnique([...known, ...(set?.groups ?? [])]);
  const own = set?.projects.map(({ id, name }): [string, string] => [id, oneLine(name, 60)]) ?? [];
  const projects = useProjectChoices() ?? own;
  return (
    <>
      <fieldset className="field">
        <legend>Groups</legend>
        {groups.map((name) => (
          <Checkbox
            key={name}
            label={oneLine(name, 80)}
            name="groups"
            value={name}
            defaultChecked={set?.groups.includes(name)}
          />
        ))}
        <TextField label="Another group" hint="One that has no members yet." name="otherGroup" maxLength={200} />
      </fieldset>
      {projects.length > 0 && (
        <fieldset className="field">
          <legend>Members of projects</legend>
          {projects.map(([id, name]) => (
            <Checkbox
              key={id}
              label={name}
              name="projectIds"
              value={id}
              defaultChecked={own.some(([each]) => each === id)}
            />
          ))}
        </fieldset>
      )}
    </>
  );
}

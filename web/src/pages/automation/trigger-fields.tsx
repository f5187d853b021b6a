import './automation.css';
import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { Project } from '../../../../src/protocol/projects.ts';
import { triggerFieldSchema, type Trigger, type TriggerField } from '../../../../src/protocol/triggers.ts';
import { Button } from '../../components/button.tsx';
import { TextField, type Values } from '../../components/form.tsx';
import { RunFields, runRequestOf } from '../runs/run-fields.tsx';

const blank: TriggerField = { ...triggerFieldSchema.parse({ path: 'any' }), path: '' };

export function TriggerFields({ project, trigger }: { project: Project; trigger?: Trigger }) {
  return (
    <>
      <div className="field-row">
        <TextField label="Name" name="name" defaultValue={trigger?.name} maxLength={100} autoComplete="off" required />
        <TextField
          label="Most deliveries an hour"
          name="perHour"
          type="number"
          min={1}
          max={3600}
          defaultValue={trigger?.perHour ?? 30}
          required
        />
      </div>
      <PayloadFields fields={trigger?.fields ?? []} />
      <RunFields
        project={project}
        request={trigger?.run}
        argumentsNote="{{issue.number}} stands for the payload field of that path."
      />
    </>
  );
}

export function triggerTermsOf(values: Values) {
  const { text, number, all } = values;
  const [patterns, lengths] = [all('pattern'), all('maxLength')];
  return {
    name: text('name').trim(),
    perHour: number('perHour')!,
    fields: all('path').map((path, index) => ({
      path: path.trim(),
      pattern: patterns[index],
      maxLength: Number(lengths[index]),
    })),
    run: runRequestOf(values),
  };
}

function PayloadFields({ fields }: { fields: TriggerField[] }) {
  const [rows, setRows] = useState(fields.map((field, key) => ({ ...field, key })));
  return (
    <fieldset className="field">
      <legend>Payload fields</legend>
      <small>Only these can pass into the arguments, and each must match its pattern as a whole.</small>
      {rows.map(({ key, path, pattern, maxLength }, index) => (
        <div key={key} className="payload-field" role="group" aria-label={`Field ${index + 1}`}>
          <TextField
            label="Path"
            name="path"
            className="mono"
            defaultValue={path}
            placeholder="issue.number"
            autoFocus={!path}
            required
          />
          <TextField label="Pattern" name="pattern" className="mono" defaultValue={pattern} maxLength={200} required />
          <TextField
            label="Longest"
            name="maxLength"
            type="number"
            min={1}
            max={2000}
            defaultValue={maxLength}
            required
          />
          <Button
            tone="quiet"
            icon={X}
            aria-label={`Remove field ${index + 1}`}
            onClick={() => setRows(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <Button icon={Plus} onClick={() => setRows([...rows, { ...blank, key: (rows.at(-1)?.key ?? 0) + 1 }])}>
          Add a field
        </Button>
      </div>
    </fieldset>
  );
}

import { useState } from 'react';
import { globalRegistry } from 'zod/mini';
import { splitAtCommas, splitCapabilities } from '../../../../src/policy/joined-entries.ts';
import type { PolicyFile } from '../../../../src/policy/policy.ts';
import { policySchema } from '../../../../src/policy/schema.ts';
import { isRecord, isTextList } from '../../../../src/text/record.ts';
import { Checkbox, TextArea, TextField } from '../../components/form.tsx';
import { Prose } from '../../components/wording.tsx';
import { fitsSignerFields, SignerFields } from './signer-fields.tsx';

type Key = keyof typeof policySchema.shape;
type Field = [key: Key, label: string, kind: 'list' | 'flag' | 'number' | 'limits' | 'signers'];

const groups: Record<string, Field[]> = {
  Sources: [
    ['allowedSources', 'Allowed sources', 'list'],
    ['allowedUpstreams', 'Sources to copy from', 'list'],
    ['requirePins', 'Require pins', 'flag'],
    ['requireApproved', 'Require approval in a lock', 'flag'],
    ['approvedPaths', 'Approved folders', 'list'],
    ['minimumAgeDays', 'Minimum age in days', 'number'],
  ],
  Signatures: [['signers', 'Trusted signers', 'signers']],
  Skills: [
    ['deniedSkills', 'Denied skills', 'list'],
    ['allowedLicences', 'Allowed licences', 'list'],
    ['allowedHosts', 'Allowed hosts', 'list'],
    ['forbiddenCapabilities', 'Forbidden capabilities', 'list'],
    ['requireSandbox', 'Require the sandbox', 'flag'],
    ['strictTools', 'Strict tool lists', 'flag'],
    ['confirmScripts', 'Confirm every script', 'flag'],
    ['limits', 'Size', 'limits'],
  ],
  Runs: [
    ['notRunnable', 'Not runnable', 'list'],
    ['autoApproveCostUsd', 'Cost without approval, in US dollars', 'number'],
  ],
};

const fields = Object.values(groups).flat();

const limitLabels = { files: 'Most files', fileBytes: 'Most bytes a file', totalBytes: 'Most bytes in all' };

interface FieldsProps {
  policy: PolicyFile;
  /** Gets the policy with one key changed. Every other key is as it was, whether or not it has a field. */
  onChange: (policy: object) => void;
}

export function PolicyFields({ policy, onChange }: FieldsProps) {
  const others = Object.keys(policy).filter((key) => !fields.some(([name]) => name === key));
  return (
    <div className="panel">
      {Object.entries(groups).map(([title, group]) => (
        <div key={title} className="policy-group">
          <h3>{title}</h3>
          <div className="fields">
            {group.map((field) => (
              <PolicyField key={field[0]} field={field} policy={policy} onChange={onChange} />
            ))}
          </div>
        </div>
      ))}
      {others.length > 0 && (
        <div className="policy-group">
          <h3>Also set</h3>
          <p className="soft">
            <Prose
              text={`${others.map((key) => `\`${key}\``).join(', ')}. Saving keeps what is set here; change it under JSON.`}
            />
          </p>
        </div>
      )}
    </div>
  );
}

function PolicyField({ field: [name, label, kind], policy, onChange }: FieldsProps & { field: Field }) {
  const value = policy[name];
  const set = (changed: unknown) => onChange({ ...policy, [name]: changed });
  // An empty allow-list allows nothing, and no list allows everything: a blank field must not turn one into the other.
  const [blank] = useState(isEmptyList(value) ? [] : undefined);
  const about = globalRegistry.get(policySchema.shape[name])?.description ?? '';
  const hint =
    name === 'allowedSources'
      ? `${about} List "team:*" to allow this server's directory, and "account:*" for members' own skills.`
      : about;
  const props = { name, label, hint: <Prose text={hint} /> };
  switch (kind) {
    case 'flag':
      return (
        <Checkbox
          {...props}
          defaultChecked={value === true}
          onChange={({ target }) => set(target.checked || undefined)}
        />
      );
    case 'number':
      return (
        <TextField
          {...props}
          type="number"
          min={0}
          step="any"
          placeholder="Not set"
          defaultValue={value as number | undefined}
          onChange={({ target }) => set(numberIn(target))}
        />
      );
    case 'list':
      return (
        <TextArea
          {...props}
          className="mono"
          rows={Math.max((value as string[] | undefined)?.length ?? 0, 2)}
          spellCheck={false}
          placeholder={blank ? 'An empty list. Remove it under JSON.' : 'Not set. One a line.'}
          defaultValue={(value as string[] | undefined)?.join('\n')}
          onChange={({ target }) => {
            const entries = entriesOf(name, target.value);
            set(entries.length > 0 ? entries : blank);
          }}
        />
      );
    case 'signers':
      return (
        <SignerFields rules={policy.signers ?? []} onChange={(rules) => set(rules.length > 0 ? rules : undefined)} />
      );
    case 'limits':
      return (
        <div className="field-row">
          {Object.entries(limitLabels).map(([limit, text]) => (
            <TextField
              key={limit}
              name={limit}
              label={text}
              type="number"
              min={1}
              placeholder="Not set"
              defaultValue={policy.limits?.[limit as keyof typeof limitLabels]}
              onChange={({ target }) => {
                const limits = { ...policy.limits, [limit]: numberIn(target) };
                set(Object.values(limits).some((most) => most !== undefined) ? limits : undefined);
              }}
            />
          ))}
        </div>
      );
  }
}

/** Whether each key that has a field holds the kind of value that the field shows. */
export function fitsForm(policy: Record<string, unknown>): boolean {
  const fits = {
    flag: (value: unknown) => typeof value === 'boolean',
    number: Number.isFinite,
    list: isTextList,
    limits: isRecord,
    signers: fitsSignerFields,
  };
  return fields.every(([name, , kind]) => policy[name] === undefined || fits[kind](policy[name]));
}

function entriesOf(name: Key, typed: string): string[] {
  const lines = typed.split('\n');
  if (name === 'forbiddenCapabilities') return lines.flatMap(splitCapabilities);
  // A folder's name may hold a comma.
  return lines.flatMap(
    name === 'approvedPaths' ? (line) => line.split(', ').flatMap((path) => path.trim() || []) : splitAtCommas,
  );
}

function numberIn({ value }: HTMLInputElement): number | undefined {
  return value === '' ? undefined : Number(value);
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}

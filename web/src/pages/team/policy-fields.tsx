import { globalRegistry } from 'zod/mini';
import type { PolicyFile } from '../../../../src/policy/policy.ts';
import { policySchema } from '../../../../src/policy/schema.ts';
import { Checkbox, TextArea, TextField, type Values } from '../../components/form.tsx';
import { Prose } from '../../components/wording.tsx';

type Key = keyof typeof policySchema.shape;
type Field = [key: Key, label: string, kind: 'list' | 'flag' | 'number' | 'limits'];

const groups: Record<string, Field[]> = {
  Sources: [
    ['allowedSources', 'Allowed sources', 'list'],
    ['requirePins', 'Require pins', 'flag'],
    ['requireApproved', 'Require approval in a lock', 'flag'],
    ['approvedPaths', 'Approved folders', 'list'],
    ['minimumAgeDays', 'Minimum age in days', 'number'],
  ],
  Skills: [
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

const limitLabels = { files: 'Most files', fileBytes: 'Most bytes a file', totalBytes: 'Most bytes in all' };

export function PolicyFields({ policy }: { policy: PolicyFile }) {
  return (
    <div className="panel">
      {Object.entries(groups).map(([title, fields]) => (
        <div key={title} className="policy-group">
          <h3>{title}</h3>
          <div className="fields">
            {fields.map((field) => (
              <PolicyField key={field[0]} field={field} policy={policy} />
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

function PolicyField({ field: [name, label, kind], policy }: { field: Field; policy: PolicyFile }) {
  const value = policy[name];
  const about = globalRegistry.get(policySchema.shape[name])?.description ?? '';
  const hint =
    name === 'allowedSources'
      ? `${about} List "team:*" to allow this server's directory, and "account:*" for members' own skills.`
      : about;
  const props = { name, label, hint: <Prose text={hint} /> };
  switch (kind) {
    case 'flag':
      return <Checkbox {...props} defaultChecked={value === true} />;
    case 'number':
      return (
        <TextField
          {...props}
          type="number"
          min={0}
          step="any"
          placeholder="Not set"
          defaultValue={value as number | undefined}
        />
      );
    case 'list':
      return (
        <TextArea
          {...props}
          className="mono"
          rows={Math.max((value as string[] | undefined)?.length ?? 0, 2)}
          spellCheck={false}
          placeholder={isEmptyList(value) ? 'An empty list. Remove it under JSON.' : 'Not set. One a line.'}
          defaultValue={(value as string[] | undefined)?.join('\n')}
        />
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
            />
          ))}
        </div>
      );
  }
}

/** The policy with the form's values. What the form has no field for is kept. */
export function policyFrom(values: Values, policy: PolicyFile): Record<string, unknown> {
  const read = ([name, , kind]: Field) => {
    if (kind === 'flag') return values.checked(name) || undefined;
    if (kind === 'number') return values.number(name);
    if (kind === 'limits') {
      const limits = Object.keys(limitLabels).map((limit) => [limit, values.number(limit)] as const);
      return limits.some(([, most]) => most !== undefined) ? Object.fromEntries(limits) : undefined;
    }
    const lines = values.optional(name)?.split(/\s*\n\s*/);
    // An empty allow-list allows nothing, and no list allows everything: a blank field must not turn one into the other.
    return lines ?? (isEmptyList(policy[name]) ? [] : undefined);
  };
  const fields = Object.values(groups).flat();
  return { ...policy, ...Object.fromEntries(fields.map((field) => [field[0], read(field)])) };
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}

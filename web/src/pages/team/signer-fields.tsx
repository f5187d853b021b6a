import { useState } from 'react';
import type { PolicyFile } from '../../../../src/policy/policy.ts';
import { isRecord, isTextList } from '../../../../src/text/record.ts';
import { Button } from '../../components/button.tsx';
import { Checkbox, TextArea, TextField } from '../../components/form.tsx';

type Rule = NonNullable<PolicyFile['signers']>[number];
type Identity = NonNullable<Rule['identities']>[number];

const afterPemBlock = /(?<=-----END [A-Z ]+-----)/;

export function SignerFields({ rules, onChange }: { rules: Rule[]; onChange: (rules: Rule[]) => void }) {
  // The fields hold what was typed, so those below a removed rule must be filled again.
  const [removals, setRemovals] = useState(0);
  const remove = (index: number) => {
    onChange(rules.toSpliced(index, 1));
    setRemovals(removals + 1);
  };
  return (
    <>
      <small>
        Who may sign each source's skills. A rule that covers <code>team:*</code> must list this server's own key, or
        the signers of those skills' authors.
      </small>
      {rules.map((rule, index) => (
        <fieldset key={`${removals} ${index}`} className="fields signer-rule" aria-label={`Signer rule ${index + 1}`}>
          <RuleFields rule={rule} onChange={(change) => onChange(rules.with(index, { ...rule, ...change }))} />
          <div>
            <Button onClick={() => remove(index)}>Remove this rule</Button>
          </div>
        </fieldset>
      ))}
      <div>
        <Button onClick={() => onChange([...rules, { source: '' }])}>Add signers for a source</Button>
      </div>
    </>
  );
}

function RuleFields({ rule, onChange }: { rule: Rule; onChange: (change: Partial<Rule>) => void }) {
  const area = { className: 'mono', rows: 2, spellCheck: false };
  const hasPrivateSigstore = rule.identities?.some(({ trustedRoot }) => trustedRoot);
  const pemField = (key: 'roots' | 'keys', label: string, begin: string) => (
    <TextArea
      {...area}
      label={label}
      placeholder={`-----BEGIN ${begin}-----`}
      defaultValue={rule[key]?.join('\n')}
      onChange={({ target }) => onChange({ [key]: unlessEmpty(partsOf(target.value, afterPemBlock)) })}
    />
  );
  return (
    <>
      <TextField
        label="Source"
        className="mono"
        placeholder="acme/*"
        required
        defaultValue={rule.source}
        onChange={({ target }) => onChange({ source: target.value.trim() })}
      />
      {pemField('roots', 'Root certificates', 'CERTIFICATE')}
      {pemField('keys', 'Public keys', 'PUBLIC KEY')}
      <TextArea
        {...area}
        label="Keyless identities"
        hint={
          hasPrivateSigstore
            ? 'These name a private Sigstore. Edit them under JSON.'
            : 'One a line: the subject, which may hold *, then a space and its issuer.'
        }
        defaultValue={rule.identities?.map(({ subject, issuer }) => `${subject} ${issuer}`).join('\n')}
        onChange={({ target }) => onChange({ identities: unlessEmpty(identitiesIn(target.value)) })}
        readOnly={hasPrivateSigstore}
      />
      <Checkbox
        label="Require a trusted signature"
        hint="No flag overrides it, and it holds for skills that are installed already."
        defaultChecked={rule.required}
        onChange={({ target }) => onChange({ required: target.checked || undefined })}
      />
    </>
  );
}

export function fitsSignerFields(rules: unknown): boolean {
  const fits = ({ roots = [], keys = [], identities = [] }: Record<string, unknown>) =>
    isTextList(roots) && isTextList(keys) && Array.isArray(identities) && identities.every(isRecord);
  return Array.isArray(rules) && rules.every((rule) => isRecord(rule) && fits(rule));
}

function identitiesIn(typed: string): Identity[] {
  return partsOf(typed, /\n/).map((line) => {
    const [subject = '', ...issuer] = line.split(/,?\s+/);
    return { subject, issuer: issuer.join(' ') };
  });
}

function partsOf(typed: string, separator: RegExp): string[] {
  return typed.split(separator).flatMap((part) => part.trim() || []);
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

import { parse, type ParseError } from 'jsonc-parser';
import { useState } from 'react';
import type { TeamPolicy } from '../../../../src/protocol/settings.ts';
import { isRecord } from '../../../../src/text/record.ts';

/** The policy as it is being edited, in the form and as JSON alike. */
interface Draft {
  text: string;
  /** The saved policy that it started from. Once there are edits it stays, even when the page hears of another admin's save. */
  base: Pick<TeamPolicy, 'policy' | 'updatedAt'>;
}

/** A draft lasts as long as the browser's tab, through a visit to another page or a reload. */
export function usePolicyDraft(memberId: string, saved: TeamPolicy) {
  const key = `policy draft of ${memberId}`;
  const [kept, setDraft] = useState(
    () => (JSON.parse(sessionStorage.getItem(key) ?? 'null') as Draft | null) ?? draftOf(saved),
  );
  const isOvertaken = (saved.updatedAt ?? '') > (kept.base.updatedAt ?? '');
  const draft = isOvertaken && kept.text === policyText(kept.base.policy) ? draftOf(saved) : kept;
  const isEdited = (text: string) => text !== policyText(draft.base.policy);
  return {
    ...draft,
    isEdited: isEdited(draft.text),
    isOvertaken: isOvertaken && draft === kept,
    edit: (text: string) => {
      setDraft({ ...draft, text });
      if (isEdited(text)) sessionStorage.setItem(key, JSON.stringify({ ...draft, text }));
      else sessionStorage.removeItem(key);
    },
    startFrom: (policy: TeamPolicy) => {
      setDraft(draftOf(policy));
      sessionStorage.removeItem(key);
    },
  };
}

function draftOf({ policy, updatedAt }: TeamPolicy): Draft {
  return { text: policyText(policy), base: { policy, updatedAt } };
}

export function policyText(policy: object): string {
  return JSON.stringify(policy, null, 2);
}

/** Reads it as the server will. `undefined` if it is no JSON object. */
export function policyIn(text: string): Record<string, unknown> | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.trim(), errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  return errors.length === 0 && isRecord(value) ? value : undefined;
}

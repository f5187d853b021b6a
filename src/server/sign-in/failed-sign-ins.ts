import { recordAudit, type Actor } from '../audit/record.ts';
import { day } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { findMember } from '../members/members.ts';

export interface FailedSignIn {
  /** Absent if the provider named nobody. */
  email: string | undefined;
  by: 'password' | 'oidc';
  reason: string;
}

export type RecordFailure = (actor: Actor, failure: FailedSignIn) => Promise<void>;

/**
 * Anyone can fail to sign in, so each replica records only so many failures a day, and the last says so. Each member
 * has their own allowance: a flood of made-up addresses cannot hide the guesses at a real one.
 */
export function failureRecorder(db: Queries): RecordFailure {
  const ofMember = new RateLimit(30, day);
  const ofStrangers = new RateLimit(200, day);
  return async (actor, { email, by, reason }) => {
    const member = email === undefined ? undefined : await findMember(db, 'email', email);
    const [allowance, key] = member ? [ofMember, member.id] : [ofStrangers, ''];
    if (allowance.left(key) === 0) return;
    allowance.take(key);
    const note = `further failures for ${member ? 'this member' : 'people who are no members'} go unrecorded for up to a day`;
    await recordAudit(db, actor, {
      action: 'session.fail',
      target: email ?? 'unknown',
      details: { by, reason, ...(allowance.left(key) === 0 && { note }) },
    });
  };
}

import { SkillmoatError, usageError } from '../../error.ts';
import { email as emailSchema } from '../../protocol/fields.ts';
import type { Member } from '../../protocol/members.ts';
import { defaultPort } from '../../protocol/pages.ts';
import type { Context } from '../../settings/context.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import type { Transaction } from '../database/database.ts';
import { addMember, changeTeam, findMember } from '../members/members.ts';
import { createLink } from '../members/one-use-links.ts';
import { readSetting } from '../settings/settings.ts';
import type { StoreOptions } from '../store.ts';
import { issueToken } from '../tokens/tokens.ts';
import { commandLine, requireData, withStore } from './with-store.ts';

export interface MemberOptions extends StoreOptions {
  email: string;
}

export interface PasswordLink {
  email: string;
  /** A one-use link at which to choose a password. */
  passwordUrl: string;
}

/** Makes an admin, or makes a member one, and gives them a new API token. */
export function createAdmin(
  context: Context,
  options: MemberOptions & { name?: string },
): Promise<PasswordLink & { token: string }> {
  const email = checkEmail(options.email);
  return withStore(context, options, (store) =>
    changeTeam(store, async (tx) => {
      const member =
        (await findMember(tx, 'email', email)) ?? (await addMember(tx, { email, name: options.name, role: 'admin' }));
      await tx
        .updateTable('users')
        .set({ role: 'admin', disabled: 0, updatedAt: now() })
        .where('id', '=', member.id)
        .execute();
      await recordAudit(tx, commandLine, { action: 'member.make-admin', target: email });
      const { token } = await issueToken(tx, commandLine, member, { name: 'admin create' });
      return { token, ...(await passwordLink(tx, { email, role: 'admin' })) };
    }),
  );
}

/** Only here, not in the API: whoever holds the link can read that member's skills. */
export async function resetPassword(context: Context, options: MemberOptions): Promise<PasswordLink> {
  const email = checkEmail(options.email);
  await requireData(context, options);
  return withStore(context, options, (store) =>
    changeTeam(store, async (tx) => {
      const member = await findMember(tx, 'email', email);
      if (!member || member.disabled) throw new SkillmoatError('not_found', `${email} is not an active member`);
      await recordAudit(tx, commandLine, { action: 'member.reset-password', target: email });
      return passwordLink(tx, member);
    }),
  );
}

async function passwordLink(tx: Transaction, { email, role }: Pick<Member, 'email' | 'role'>): Promise<PasswordLink> {
  const serverUrl = (await readSetting(tx, 'url')) ?? `http://127.0.0.1:${defaultPort}`;
  return {
    email,
    passwordUrl: (await createLink(tx, serverUrl, { kind: 'password', email, role, createdBy: null })).url,
  };
}

function checkEmail(typed: string): string {
  const email = emailSchema.safeParse(typed).data;
  if (!email) throw usageError(`"${typed}" is not an email address`);
  return email;
}

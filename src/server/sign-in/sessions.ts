import { findMember } from '../members/members.ts';
import type { Caller } from '../subject.ts';
import type { Auth, AuthServices } from './auth.ts';
import type { Provider } from './provider.ts';

declare module '../database/database.ts' {
  /** Of better-auth's tables, the columns that our own queries touch. */
  interface Tables {
    sessions: { id: string; userId: string; expiresAt: string };
    verifications: { expiresAt: string };
    identities: {
      id: string;
      userId: string;
      providerId: string;
      accountId: string;
      password: string | null;
      createdAt: string;
      updatedAt: string;
    };
  }
}

export interface Sessions {
  provider: Provider | undefined;
  /** Loads better-auth on first use, so a server that only programs call never pays for it. */
  auth(): Promise<Auth>;
  /** The member whose session cookie is in these headers. */
  callerOf(headers: Headers): Promise<Caller | undefined>;
}

export function createSessions(services: AuthServices, provider: Provider | undefined): Sessions {
  let loading: Promise<Auth> | undefined;
  const auth = () => (loading ??= import('./auth.ts').then(({ createAuth }) => createAuth(services, provider)));
  return {
    provider,
    auth,
    async callerOf(headers) {
      if (!headers.get('cookie')?.includes('skillmoat.session_token=')) return undefined;
      const found = await (await auth()).api.getSession({ headers });
      const member = found && (await findMember(services.db, 'id', found.user.id));
      return member && !member.disabled ? { ...member, tokenId: null, sessionId: found.session.id } : undefined;
    },
  };
}

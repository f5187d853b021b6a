import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { hasCode } from '../../../src/error.ts';
import { api, sessionKey } from './client.ts';
import { followSession } from './session-changes.ts';

type Session = Awaited<ReturnType<typeof readSession>>;

/** Who may open a page, in the API's words. The server checks each call again. */
export type PageAccess = 'public' | 'directory' | 'member' | 'admin';

export const SessionContext = createContext<Session | undefined>(undefined);

/** The site, and `me`, who is `null` for a visitor. */
export function useSession(): Session {
  return use(SessionContext)!;
}

export const sessionQuery = { queryKey: sessionKey, queryFn: readSession };

export function useSessionQuery() {
  return useQuery({ ...sessionQuery, refetchOnMount: false, refetchInterval: 30_000 });
}

export function admits({ site, me, isAdmin }: Session, access: PageAccess): boolean {
  return { public: true, directory: me !== null || site.publicDirectory, member: me !== null, admin: isAdmin }[access];
}

async function readSession() {
  const [site, me] = await Promise.all([
    api.getSite(),
    api.getMe().catch((error: unknown) => (hasCode(error, 'unauthenticated') ? null : Promise.reject(error))),
  ]);
  await followSession(me);
  return { site, me, isAdmin: me?.role === 'admin' };
}

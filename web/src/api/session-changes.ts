import type { Client } from '../../../src/protocol/client.ts';
import { loadAfresh } from '../shell/load-afresh.ts';
import { expectMember, queryClient, rereadSession, sessionKey } from './client.ts';

type Me = Awaited<ReturnType<Client['getMe']>> | null;

/** A browser's tabs share one session, so each tells the others who it finds signed in. */
const otherTabs = new BroadcastChannel('session');
let shown: { id: string | undefined; roles: string } | undefined;

otherTabs.addEventListener('message', ({ data }: MessageEvent<string | undefined>) => {
  if (shown && data !== shown.id) rereadSession();
});

/** Keeps all that the page has read in step with who is signed in, and with their roles. */
export async function followSession(me: Me): Promise<void> {
  const before = shown;
  const now = { id: me?.id, roles: JSON.stringify([me?.role, me?.projects]) };
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has no target origin
  if (!before || before.id !== now.id) otherTabs.postMessage(now.id);
  if (before?.id !== undefined && before.id !== now.id) {
    document.body.hidden = true;
    return loadAfresh(location.href);
  }
  shown = now;
  expectMember(now.id);
  if (!before || before.roles === now.roles) return;
  const predicate = ({ queryKey }: { queryKey: readonly unknown[] }) =>
    ![sessionKey[0], 'page'].includes(queryKey[0] as string);
  queryClient.removeQueries({ predicate, type: 'inactive' });
  void queryClient.invalidateQueries({ predicate });
}

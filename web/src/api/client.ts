import { MutationCache, notifyManager, QueryCache, QueryClient } from '@tanstack/react-query';
import { hasCode, SkillmoatError } from '../../../src/error.ts';
import { createClient } from '../../../src/protocol/client.ts';
import { expectedMemberHeader, pathOf } from '../../../src/protocol/route.ts';
import { routes } from '../../../src/protocol/routes.ts';

/** A change may have a runner clone a large repository. */
const waitMinutes = { read: 1, change: 6, upload: 10 };

/** The only way in which the pages call the server. */
export const api = createClient({ fetch: fetchInTime });

let expectedMember: string | undefined;

/** From now on the server refuses this page's calls, other than asking who is signed in, for anyone else's session. */
export function expectMember(id: string | undefined): void {
  expectedMember = id;
}

/** The deadline is for the start of the answer, since a run's log is one long answer. */
async function fetchInTime(url: string, init: RequestInit): Promise<Response> {
  const late = new AbortController();
  const minutes =
    init.body instanceof Blob ? waitMinutes.upload : init.method === 'GET' ? waitMinutes.read : waitMinutes.change;
  const timer = setTimeout(() => late.abort(), minutes * 60_000);
  try {
    return await fetch(url, {
      ...init,
      headers: {
        ...(init.headers as object),
        ...(expectedMember && url !== pathOf(routes.getMe) && { [expectedMemberHeader]: expectedMember }),
      },
      signal: init.signal ? AbortSignal.any([init.signal, late.signal]) : late.signal,
    });
  } catch (cause) {
    if (init.signal?.aborted) throw cause;
    throw new SkillmoatError('unreachable', 'the server does not answer', { hint: 'check your connection', cause });
  } finally {
    clearTimeout(timer);
  }
}

export const sessionKey = ['session'];

export function rereadSession(): void {
  void queryClient.invalidateQueries({ queryKey: sessionKey });
}

/** A session can end, and a role be taken away, at any time. Reading the session again brings the page in line. */
function onError(error: Error): void {
  if (hasCode(error, 'unauthenticated', 'forbidden')) rereadSession();
  // The page was behind, so it reads what the server has now.
  if (hasCode(error, 'stale', 'wrong_status')) void queryClient.invalidateQueries();
}

// By default an answer waits for a timer, and so often for another frame.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    // A server on loopback answers while the browser thinks that it is offline.
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && hasCode(error, 'unreachable', 'unavailable'),
    },
    mutations: { networkMode: 'always' },
  },
});

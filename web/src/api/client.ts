import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { hasCode, SkillmoatError } from '../../../src/error.ts';
import { createClient } from '../../../src/protocol/client.ts';

/** The only way in which the pages call the server. */
export const api = createClient({
  fetch: (url, init) =>
    fetch(url, init).catch((cause: unknown) => {
      if (init.signal?.aborted) throw cause;
      throw new SkillmoatError('unreachable', 'the server does not answer', { hint: 'check your connection', cause });
    }),
});

export const sessionKey = ['session'];

/** A session can end at any time. Reading it again takes the person to the sign-in page. */
function onError(error: Error): void {
  if (hasCode(error, 'unauthenticated')) void queryClient.invalidateQueries({ queryKey: sessionKey });
  // The page was behind, so it reads what the server has now.
  if (hasCode(error, 'stale', 'wrong_status')) void queryClient.invalidateQueries();
}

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

import { hasCode } from '../../../src/error.ts';
import { api, queryClient } from '../api/client.ts';
import { announce, announceFailure } from '../components/toasts.tsx';

const newestIn = {
  directory: (name: string) => api.listSkillVersions({ params: { name }, query: { limit: 1 } }),
  account: (name: string) => api.listAccountVersions({ params: { name }, query: { limit: 1 } }),
};

export type Destination = keyof typeof newestIn;

/**
 * Sends an upload that `signal` can cancel. The server may have stored it just before, so after a cancel this looks,
 * and says which it was.
 */
export async function sendUpload<Result>(
  { to, name, signal }: { to: Destination; name: string; signal: AbortSignal },
  send: () => Promise<Result>,
): Promise<Result> {
  const newest = () =>
    newestIn[to](name).then(
      ({ items }) => items[0]?.version ?? 0,
      (error: unknown) => (hasCode(error, 'not_found') ? 0 : Promise.reject(error)),
    );
  const tellOutcome = (after: number) => {
    if (after === before) return announce(`Cancelled the upload of ${name}.`);
    announce(`It was too late to cancel: the server already has ${name} v${after}.`, 'bad');
    void queryClient.invalidateQueries();
  };
  const before = await newest();
  try {
    return await send();
  } catch (error) {
    if (signal.aborted) await newest().then(tellOutcome, announceFailure);
    throw error;
  }
}

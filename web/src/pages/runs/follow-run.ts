import { useEffect, useState } from 'react';
import { SkillmoatError } from '../../../../src/error.ts';
import { ApiError } from '../../../../src/protocol/errors.ts';
import { isFinal, type RunLogEntry } from '../../../../src/protocol/run.ts';
import { api, queryClient } from '../../api/client.ts';

export interface Following {
  entries: RunLogEntry[];
  /** `offline` is the runner, which alone has the log; `lost` is the server. */
  state: 'connecting' | 'live' | 'offline' | 'lost' | 'ended';
}

const pauseMs = 1500;

/** A run's log as it arrives, read on from the last entry after any break. The run itself is read again at each change. */
export function useFollowing(projectId: string, runId: string): Following {
  const [following, setFollowing] = useState<Following>({ entries: [], state: 'connecting' });
  useEffect(() => {
    const leaving = new AbortController();
    void follow({ projectId, runId }, leaving.signal, setFollowing);
    return () => leaving.abort();
  }, [projectId, runId]);
  return following;
}

async function follow(
  params: { projectId: string; runId: string },
  signal: AbortSignal,
  show: (following: Following) => void,
): Promise<void> {
  let entries: RunLogEntry[] = [];
  let lastSummary = '';
  const reread = () => void queryClient.invalidateQueries({ queryKey: ['getRun'] });
  while (!signal.aborted) {
    let state: Following['state'] = 'live';
    let isOver = false;
    try {
      for await (const event of await api.followRun({ params, query: { offset: entries.at(-1)?.offset }, signal })) {
        if (event.type === 'log') entries = entries.concat(event.entries);
        if (event.type === 'runner') state = event.status === 'online' ? 'live' : 'offline';
        if (event.type === 'run') {
          isOver = isFinal(event.run.status);
          const summary = JSON.stringify(event.run);
          if (summary !== lastSummary) reread();
          lastSummary = summary;
        }
        show({ entries, state });
      }
      if (isOver && state === 'live') return show({ entries, state: 'ended' });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof SkillmoatError)) throw error;
      const isRefused = error instanceof ApiError && error.status < 500 && error.status !== 429;
      show({ entries, state: isRefused ? 'ended' : 'lost' });
      // Reading the run again shows the refusal.
      if (isRefused) return reread();
    }
    await new Promise((resolve) => setTimeout(resolve, isOver ? 4 * pauseMs : pauseMs));
  }
}

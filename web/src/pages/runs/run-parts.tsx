import { GitMerge, GitPullRequest, GitPullRequestClosed } from 'lucide-react';
import { useEffect, useReducer, type ReactNode } from 'react';
import { qualifiedSuccess } from '../../../../src/protocol/run-ending.ts';
import { isFinal, type RunStatus } from '../../../../src/protocol/run.ts';
import type { TeamRunSummary } from '../../../../src/protocol/runs.ts';
import { Status, type Tone } from '../../components/badge.tsx';
import './run-parts.css';

export const statusLooks: Record<RunStatus, { tone: Tone; label: string }> = {
  queued: { tone: 'neutral', label: 'queued' },
  running: { tone: 'info', label: 'running' },
  succeeded: { tone: 'good', label: 'succeeded' },
  failed: { tone: 'bad', label: 'failed' },
  cancelled: { tone: 'warning', label: 'cancelled' },
  timed_out: { tone: 'bad', label: 'timed out' },
};

export function RunState({ run: { status, cancelRequested, denialCount } }: { run: TeamRunSummary }) {
  const qualified = qualifiedSuccess(status, denialCount);
  if (qualified) return <Status tone="warning">{qualified}</Status>;
  const { tone, label } = statusLooks[status];
  return <Status tone={tone}>{cancelRequested && !isFinal(status) ? 'cancelling' : label}</Status>;
}

/** How long it took or, counting up, has taken so far. */
export function Duration({ run: { startedAt, finishedAt } }: { run: TeamRunSummary }) {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = startedAt && !finishedAt ? setInterval(tick, 1000) : undefined;
    return () => clearInterval(timer);
  }, [startedAt, finishedAt]);
  if (!startedAt) return null;
  const end = finishedAt ? Date.parse(finishedAt) : Date.now();
  const seconds = Math.max(0, Math.round((end - Date.parse(startedAt)) / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

const pullIcons = { open: GitPullRequest, merged: GitMerge, closed: GitPullRequestClosed };

interface PullRequestProps {
  url: string;
  state?: keyof typeof pullIcons;
  children: ReactNode;
}

export function PullRequestLink({ url, state = 'open', children }: PullRequestProps) {
  const Icon = pullIcons[state];
  return (
    <a className="pull-request" href={url} target="_blank" rel="noreferrer">
      <Icon /> {children}
    </a>
  );
}

import { isFinal, type RunResult } from '../../protocol/run.ts';
import { firstThatFit } from '../runners/first-that-fit.ts';
import type { StoredDetails, StoredSummary } from './tables.ts';

const most = { listBytes: 128 * 1024, tokens: 1e12, costUsd: 1e6, urlLength: 2000, timeLength: 40 };

/** All that is stored of a result. It adds the caps that the schema leaves out, on sums and on lists as a whole. */
export function resultColumns(result: RunResult) {
  const { status, phase, reason, model, startedAt, finishedAt, pullRequest, usage, changedFileCount, ...rest } = result;
  const inputTokens = Math.min(usage.inputTokens, most.tokens);
  const outputTokens = Math.min(usage.outputTokens, most.tokens);
  const costUsd = usage.costUsd === null ? null : Math.min(usage.costUsd, most.costUsd);
  const time = (value: string | null) => (value && value.length <= most.timeLength ? value : null);
  const summary: StoredSummary = {
    reason,
    model,
    startedAt: time(startedAt),
    finishedAt: time(finishedAt),
    pullRequest: pullRequest && pullRequest.url.length <= most.urlLength ? pullRequest : null,
    usage: { ...usage, inputTokens, outputTokens, costUsd },
    changedFileCount,
    denialCount: rest.denialCount,
  };
  const details: StoredDetails = {
    ...rest,
    changedFiles: firstThatFit(rest.changedFiles, most.listBytes),
    expectedFiles: firstThatFit(rest.expectedFiles, most.listBytes),
    denials: firstThatFit(rest.denials, most.listBytes),
  };
  return {
    status,
    phase,
    costUsd: costUsd ?? 0,
    // Claude Code gives its cost only at the end.
    unpriced: isFinal(status) && costUsd === null && inputTokens + outputTokens > 0 ? (1 as const) : (0 as const),
    inputTokens,
    outputTokens,
    summary: JSON.stringify(summary),
    details: JSON.stringify(details),
  };
}

import type { Budget } from '../../../../src/protocol/budgets.ts';
import { isFinal } from '../../../../src/protocol/run.ts';
import type { TeamRunSummary } from '../../../../src/protocol/runs.ts';
import { dollars } from '../../../../src/text/wording.ts';

/** Empty for a run that has used nothing. An agent may give its cost only at the end. */
export function costOf({ status, usage: { costUsd, inputTokens, outputTokens } }: TeamRunSummary): string {
  if (inputTokens + outputTokens === 0 && !costUsd) return '';
  if (costUsd !== null) return dollars(costUsd);
  return isFinal(status) ? 'unpriced' : 'not yet known';
}

export function spendingOf({ spentUsd, limitUsd }: Budget): string {
  return `${dollars(spentUsd)} of ${dollars(limitUsd)}`;
}

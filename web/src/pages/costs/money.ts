import type { Budget } from '../../../../src/protocol/budgets.ts';
import type { RunUsage } from '../../../../src/protocol/run.ts';
import { dollars } from '../../../../src/run/prices.ts';

export { dollars };

/** Empty for a run that has used nothing. */
export function costOf({ costUsd, inputTokens, outputTokens }: RunUsage): string {
  if (inputTokens + outputTokens === 0 && !costUsd) return '';
  return costUsd === null ? 'unpriced' : dollars(costUsd);
}

export function spendingOf({ spentUsd, limitUsd }: Budget): string {
  return `${dollars(spentUsd)} of ${dollars(limitUsd)}`;
}

import { adapterOf, headlessOf, type AdapterId } from '../agents/registry.ts';
import { usageError } from '../error.ts';
import { runTimeouts } from '../protocol/run.ts';

export function checkLimits(minutes: number, maxCostUsd: number | undefined): void {
  if (!(minutes > 0 && minutes <= runTimeouts.mostMinutes))
    throw usageError(`the timeout must be above 0 and at most ${runTimeouts.mostMinutes} minutes`);
  if (maxCostUsd !== undefined && !(maxCostUsd > 0)) throw usageError('the cost cap must be above 0');
}

/** Whether the cost of these models can be told, and so capped. It throws if not, and a cap is asked for. */
export function canCapCost(
  runtime: AdapterId,
  models: (string | undefined)[],
  prices: object,
  maxCostUsd: number | undefined,
): boolean {
  const canCap = headlessOf(runtime).capsOwnCost || models.every((name) => Object.hasOwn(prices, name ?? ''));
  if (maxCostUsd && !canCap)
    throw usageError(
      `${adapterOf(runtime).name} gives no cost, so a cap needs a model with a price`,
      'pass --model, and add it to runs.prices',
    );
  return canCap;
}

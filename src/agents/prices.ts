import type { RunUsage } from '../protocol/run.ts';

/** US dollars for a million tokens, by model. */
export type Prices = Record<string, { input: number; cachedInput?: number; output: number }>;

export type Tokens = Omit<RunUsage, 'costUsd'>;

export const noTokens: Tokens = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };

/** Tokens and what they cost by the user's price table. A model with no price there is unpriced, never free. */
export function priced(tokens: Tokens, model: string | undefined, prices: Prices): RunUsage {
  const { inputTokens, cachedInputTokens, outputTokens } = tokens;
  const price = model !== undefined && Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (!price) return { ...tokens, costUsd: inputTokens + outputTokens === 0 ? 0 : null };
  const { input, cachedInput = input, output } = price;
  const millionths =
    (inputTokens - cachedInputTokens) * input + cachedInputTokens * cachedInput + outputTokens * output;
  return { ...tokens, costUsd: Math.max(millionths, 0) / 1e6 };
}

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

import type { RunUsage } from '../protocol/run.ts';

/** US dollars for a million tokens, by model. */
export type Prices = Record<string, { input: number; cachedInput?: number; output: number }>;

export type Tokens = Omit<RunUsage, 'costUsd'>;

const noTokens: Tokens = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };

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

function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

/**
 * What a run has spent. An agent states its total late or never, and may tell of a reply several times, early ones with
 * part of its tokens. So each reply counts once, at its largest, until a stated total covers them all.
 */
export class Spending {
  readonly #prices: Prices;
  readonly #replies = new Map<unknown, { model: string | undefined; tokens: Tokens }>();
  #stated: RunUsage | undefined;

  constructor(prices: Prices) {
    this.#prices = prices;
  }

  noteReply(id: unknown, model: string | undefined, tokens: Tokens): void {
    if (sizeOf(tokens) >= sizeOf(this.#replies.get(id)?.tokens)) this.#replies.set(id, { model, tokens });
  }

  noteTotal(total: RunUsage): void {
    if (!this.#stated || sizeOf(total) > sizeOf(this.#stated)) this.#stated = total;
  }

  get usage(): RunUsage {
    const byModel = new Map<string | undefined, Tokens>();
    for (const { model, tokens } of this.#replies.values())
      byModel.set(model, addTokens(byModel.get(model) ?? noTokens, tokens));
    const counted = totalOf([...byModel].map(([model, tokens]) => priced(tokens, model, this.#prices)));
    return this.#stated && sizeOf(this.#stated) >= sizeOf(counted) ? this.#stated : counted;
  }
}

/** If one part is unpriced, so is the whole. */
export function totalOf(parts: RunUsage[]): RunUsage {
  const costs = parts.map(({ costUsd }) => costUsd);
  const costUsd = costs.reduce((sum, cost) => (sum === null || cost === null ? null : sum + cost), 0);
  return { ...parts.reduce<Tokens>(addTokens, noTokens), costUsd };
}

const sizeOf = ({ inputTokens, outputTokens }: Tokens = noTokens) => inputTokens + outputTokens;

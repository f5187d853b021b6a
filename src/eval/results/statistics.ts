import type { Estimate } from '../../protocol/evaluation.ts';

/** For an interval of 95%. */
const z = 1.959964;

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Of a sample. One value has none, which is given as 0. */
export function standardDeviation(values: number[]): number {
  const middle = mean(values);
  const squares = values.reduce((sum, value) => sum + (value - middle) ** 2, 0);
  return values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : 0;
}

/**
 * Wilson's interval for the mean of some runs' scores. A run counts once, however many assertions it has, since those
 * pass and fail together. A score between 0 and 1 varies no more than a coin does, so the interval errs on the wide side.
 */
export function rateEstimate(value: number, runs: number): Estimate {
  const centre = value + z ** 2 / (2 * runs);
  const spread = z * Math.sqrt((value * (1 - value)) / runs + z ** 2 / (4 * runs ** 2));
  const scale = 1 + z ** 2 / runs;
  const [low, high] = [(centre - spread) / scale, (centre + spread) / scale];
  return { value, low: Math.min(Math.max(low, 0), value), high: Math.max(Math.min(high, 1), value) };
}

/** Newcombe's interval for `a` less `b`, made from their own. */
export function differenceEstimate(a: Estimate, b: Estimate): Estimate {
  const value = a.value - b.value;
  return {
    value,
    low: Math.max(value - Math.hypot(a.value - a.low, b.high - b.value), -1),
    high: Math.min(value + Math.hypot(a.high - a.value, b.value - b.low), 1),
  };
}

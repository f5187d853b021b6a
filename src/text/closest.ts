import { editDistance } from './edit-distance.ts';

/** The candidate that a mistyped word most likely meant, if any is near. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = Math.max(2, Math.floor(word.length / 3));
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > limit) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance <= limit) [best, limit] = [candidate, distance - 1];
  }
  return best ?? [...candidates].find((candidate) => word.length > 2 && candidate.startsWith(word));
}

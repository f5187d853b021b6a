import { secretShapes } from './secret-shapes.ts';

export interface FoundSecret {
  /** What to call it: `a GitHub token`. */
  kind: string;
  /** Where it starts, with a prefix or the name that it is assigned to. */
  at: number;
  /** Where the secret part lies. */
  start: number;
  end: number;
}

/**
 * The credentials that a text holds in full, in order. Placeholders and the examples of documentation are none.
 *
 * @example findSecrets(text).map(({ kind }) => kind); // ['a password in a URL']
 */
export function findSecrets(text: string): FoundSecret[] {
  const found: FoundSecret[] = [];
  const passed = new Map<RegExp, boolean>();
  for (const { kind, pattern, hint = pattern, isReal } of secretShapes) {
    if (!passed.has(hint)) passed.set(hint, text.search(hint) >= 0);
    if (!passed.get(hint)) continue;
    for (const { index: at, groups, indices } of text.matchAll(pattern)) {
      const [start, end] = indices!.groups!.value!;
      if (isReal({ ...groups, value: groups!.value! })) found.push({ kind, at, start, end });
    }
  }
  const distinct: FoundSecret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = distinct.at(-1);
    if (!last || secret.start >= last.end) distinct.push(secret);
    else {
      // A shape that starts inside another has recognised a prefix, and so has the better name for it.
      if (secret.start > last.start) last.kind = secret.kind;
      last.end = Math.max(last.end, secret.end);
    }
  }
  return distinct;
}

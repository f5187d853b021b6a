/**
 * Maps items with a bounded number under way at once, keeping their order. The first goes alone, since it often
 * fetches for all. After a failure no more start, and those under way finish before it is thrown.
 */
export async function inBatches<T, R>(items: readonly T[], action: (item: T) => Promise<R>, width = 32): Promise<R[]> {
  const results = items.length > 0 ? [await action(items[0]!)] : [];
  return [...results, ...(await inParallel(items.slice(1), action, width))];
}

export async function inParallel<T, R>(
  items: readonly T[],
  action: (item: T) => Promise<R>,
  width: number,
): Promise<R[]> {
  const results: R[] = [];
  const failures: unknown[] = [];
  let next = 0;
  const work = async () => {
    while (next < items.length && failures.length === 0) {
      const index = next++;
      await action(items[index]!).then(
        (result) => (results[index] = result),
        (error: unknown) => failures.push(error),
      );
    }
  };
  await Promise.all(Array.from({ length: Math.min(width, items.length) }, work));
  if (failures.length > 0) throw failures[0];
  return results;
}

/** How many sources are asked at a time. Most of that time is spent waiting for the network. */
export const sourcesAtOnce = 24;

/** Gives a function that runs actions in the order given, with no more than `width` under way. */
export function atMostAtOnce(width: number): <R>(action: () => Promise<R>) => Promise<R> {
  const queue: (() => void)[] = [];
  let free = width;
  return async (action) => {
    if (--free < 0) await new Promise<void>((resolve) => queue.push(resolve));
    try {
      return await action();
    } finally {
      free++;
      queue.shift()?.();
    }
  };
}

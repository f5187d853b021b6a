/** The first items of a runner's list that take no more than so many bytes as JSON. */
export function firstThatFit<Item>(items: readonly Item[], bytes: number): Item[] {
  const over = items.findIndex((item) => (bytes -= Buffer.byteLength(JSON.stringify(item)) + 1) < 0);
  return items.slice(0, over < 0 ? undefined : over);
}

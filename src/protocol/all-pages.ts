import type { Page, Paging } from './paging.ts';

/** @example const skills = await allPages((query) => api.listAccountSkills({ query })); */
export async function allPages<Item>(read: (query: Paging) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of eachItem(read)) items.push(item);
  return items;
}

/** The items of every page, with one page in memory at a time. */
export async function* eachItem<Item>(read: (query: Paging) => Promise<Page<Item>>): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const found = await read({ limit: 500, cursor });
    yield* found.items;
    cursor = found.next ?? undefined;
  } while (cursor !== undefined);
}

import type { Context } from '../settings/context.ts';

/** For work that reads the catalog again and again, and would repeat each warning every time. */
export function warningOnce(context: Context): Context {
  const given = new Set<string>();
  return {
    ...context,
    warn(message) {
      if (!given.has(message)) context.warn(message);
      given.add(message);
    },
  };
}

/** The time as it is stored, `offsetMs` from now. */
export function now(offsetMs = 0): string {
  return new Date(Date.now() + offsetMs).toISOString();
}

export const minute = 60_000;
export const day = 24 * 60 * minute;

/**
 * Waits for `work` no longer than `ms`. After that the result is that of `onLate`, which may throw, and should stop
 * the work where that can be done.
 *
 * @example await within(3000, ping(), () => Promise.reject(notAnswering('the database')));
 */
export async function within<T>(ms: number, work: Promise<T>, onLate: () => T | Promise<T>): Promise<T> {
  const late = Symbol('late');
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<typeof late>((resolve) => (timer = setTimeout(resolve, ms, late)));
  const first = await Promise.race([work, deadline]).finally(() => clearTimeout(timer));
  return first === late ? onLate() : first;
}

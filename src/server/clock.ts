/** The time as it is stored, `offsetMs` from now. */
export function now(offsetMs = 0): string {
  return new Date(Date.now() + offsetMs).toISOString();
}

export const minute = 60_000;
export const day = 24 * 60 * minute;

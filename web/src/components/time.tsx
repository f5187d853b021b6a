const units = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

const relative = new Intl.RelativeTimeFormat('en');
const full = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

const calendarDay = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** @example formatDay('2030-03-09') // '9 Mar' */
export function formatDay(day: string): string {
  return calendarDay.format(new Date(day));
}

export function formatTime(at: string): string {
  return full.format(new Date(at));
}

/** How long ago, or how soon, with the full time on hover. `exact` shows the full time itself. */
export function Time({ at, exact }: { at: string; exact?: boolean }) {
  const date = new Date(at);
  return (
    <time dateTime={at} title={exact ? undefined : formatTime(at)}>
      {exact ? formatTime(at) : fromNow((date.getTime() - Date.now()) / 1000)}
    </time>
  );
}

function fromNow(seconds: number): string {
  const found = units.find(([, length]) => Math.abs(seconds) >= length);
  if (found) return relative.format(Math.round(seconds / found[1]), found[0]);
  return seconds > 5 ? 'in under a minute' : 'just now';
}

import type { PointerEvent } from 'react';

const units = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

// Each is made on first use, since that takes the browser many milliseconds.
let relative: Intl.RelativeTimeFormat | undefined;
let full: Intl.DateTimeFormat | undefined;
let calendarDay: Intl.DateTimeFormat | undefined;

/** @example formatDay('2030-03-09') // '9 Mar' */
export function formatDay(day: string): string {
  calendarDay ??= new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
  return calendarDay.format(new Date(day));
}

export function formatTime(at: string): string {
  full ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
  return full.format(new Date(at));
}

/** How long ago, or how soon, with the full time on hover. `exact` shows the full time itself. */
export function Time({ at, exact }: { at: string; exact?: boolean }) {
  const date = new Date(at);
  const showFullTime = ({ currentTarget }: PointerEvent<HTMLElement>) => void (currentTarget.title = formatTime(at));
  return (
    <time dateTime={at} onPointerEnter={exact ? undefined : showFullTime}>
      {exact ? formatTime(at) : fromNow((date.getTime() - Date.now()) / 1000)}
    </time>
  );
}

function fromNow(seconds: number): string {
  const found = units.find(([, length]) => Math.abs(seconds) >= length);
  if (found) return (relative ??= new Intl.RelativeTimeFormat('en')).format(Math.round(seconds / found[1]), found[0]);
  return seconds > 5 ? 'in under a minute' : 'just now';
}

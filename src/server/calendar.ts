import { day } from './clock.ts';

type Period = 'day' | 'week' | 'month';

/** Every time zone is a whole number of these from UTC, so a day starts on one. */
const quarterHour = 15 * 60_000;

const formats = new Map<string, Intl.DateTimeFormat>();

/** The date in a time zone at an instant, as YYYY-MM-DD. */
export function dateIn(timeZone: string, instant: number): string {
  const key = timeZone.toLowerCase();
  const format = formats.get(key) ?? new Intl.DateTimeFormat('sv-SE', { timeZone });
  formats.set(key, format);
  return format.format(instant);
}

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * day).toISOString().slice(0, 10);
}

/** The first instant of a date in a time zone. Where the clocks change, that is not always midnight. */
export function startOf(date: string, timeZone: string): string {
  let [before, within] = [Date.parse(date) - day, Date.parse(date) + day];
  while (within - before > quarterHour) {
    const middle = before + Math.floor((within - before) / 2 / quarterHour) * quarterHour;
    if (dateIn(timeZone, middle) < date) before = middle;
    else within = middle;
  }
  return new Date(within).toISOString();
}

/** The day, the week from Monday, or the month that holds an instant. */
export function periodAt(period: Period, timeZone: string, instant = Date.now()): { start: string; end: string } {
  const today = dateIn(timeZone, instant);
  const firstOfMonth = (date: string) => `${date.slice(0, 8)}01`;
  const monday = addDays(today, -((new Date(today).getUTCDay() + 6) % 7));
  const first = { day: today, week: monday, month: firstOfMonth(today) }[period];
  const next = period === 'month' ? firstOfMonth(addDays(first, 31)) : addDays(first, period === 'week' ? 7 : 1);
  return { start: startOf(first, timeZone), end: startOf(next, timeZone) };
}

import { Cron, CronPattern } from 'croner';
import { messageOf } from '../../error.ts';
import { ApiError } from '../../protocol/errors.ts';
import { leastMinutesApart } from '../../protocol/schedules.ts';
import { oneLine } from '../../text/printable.ts';

interface Timing {
  cron: string;
  timeZone: string;
}

const minutesInADay = 24 * 60;

/** The first time after an instant; `null` if there is none. */
export function nextTime({ cron, timeZone }: Timing, after = Date.now()): string | null {
  const clock = new Cron(cron, { timezone: timeZone, mode: '5-part' });
  return clock.nextRun(new Date(after))?.toISOString() ?? null;
}

/** Throws `invalid_cron` unless it has five fields, fires at all, and keeps its firings five minutes apart. */
export function requireCron(timing: Timing): void {
  // The library would read text with a colon as one date.
  if (timing.cron.split(/\s+/).length !== 5 || timing.cron.includes(':'))
    throw invalid('it must have five fields: minute, hour, day of month, month and day of week');
  const { hour, minute } = parse(timing.cron);
  const times = Array.from({ length: minutesInADay }, (_, at) => at).filter(
    (at) => hour[Math.floor(at / 60)] && minute[at % 60],
  );
  if (times.some((at, index) => (times[index + 1] ?? times[0]! + minutesInADay) - at < leastMinutesApart))
    throw invalid(`it has times that are less than ${leastMinutesApart} minutes apart`);
  if (!nextTime(timing)) throw invalid('it names no day that exists');
}

function parse(cron: string): CronPattern {
  try {
    return new CronPattern(cron, undefined, { mode: '5-part' });
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    throw invalid(oneLine(messageOf(error).replace(/^CronPattern: /, ''), 300));
  }
}

function invalid(why: string): ApiError {
  return new ApiError(422, 'invalid_cron', `the cron pattern is not valid: ${why}`, {
    hint: 'for example, `0 9 * * 1-5` is nine in the morning on weekdays',
  });
}

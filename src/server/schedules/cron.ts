import { Cron, CronPattern } from 'croner';
import { ApiError } from '../../protocol/errors.ts';
import { leastMinutesApart } from '../../protocol/schedules.ts';
import { oneLine } from '../../text/printable.ts';

interface Timing {
  cron: string;
  timeZone: string;
}

const minutesInADay = 24 * 60;

const fields = [
  { name: 'minute', values: '0 to 59' },
  { name: 'hour', values: '0 to 23' },
  { name: 'day of month', values: '1 to 31' },
  { name: 'month', values: '1 to 12 or JAN to DEC' },
  { name: 'day of week', values: '0 to 7 or SUN to SAT' },
];

/** The first time after an instant; `null` if there is none. */
export function nextTime({ cron, timeZone }: Timing, after = Date.now()): string | null {
  const clock = new Cron(cron, { timezone: timeZone, mode: '5-part' });
  return clock.nextRun(new Date(after))?.toISOString() ?? null;
}

/** Throws `invalid_cron` unless it has five fields, fires at all, and keeps its firings five minutes apart. */
export function requireCron(timing: Timing): void {
  // The library would read text with a colon as one date.
  if (timing.cron.split(/\s+/).length !== fields.length || timing.cron.includes(':'))
    throw invalid('it must have five fields: minute, hour, day of month, month and day of week');
  const { hour, minute } = parse(timing.cron);
  const times = Array.from({ length: minutesInADay }, (_, at) => at).filter(
    (at) => hour[Math.floor(at / 60)] && minute[at % 60],
  );
  if (times.some((at, index) => (times[index + 1] ?? times[0]! + minutesInADay) - at < leastMinutesApart))
    throw invalid(`it has times that are less than ${leastMinutesApart} minutes apart`);
  if (!nextTime(timing)) throw invalid('it names no day that exists');
}

/** A refusal names the first field that cannot be read on its own. */
function parse(cron: string): CronPattern {
  const pattern = patternOf(cron);
  if (pattern) return pattern;
  for (const [index, text] of cron.split(/\s+/).entries()) {
    const alone = fields.map((_, other) => (other === index ? text : '*')).join(' ');
    const { name, values } = fields[index]!;
    if (!patternOf(alone)) throw invalid(`its ${name} is "${oneLine(text, 40)}", and takes ${values}`);
  }
  throw invalid('its fields do not go together');
}

function patternOf(cron: string): CronPattern | undefined {
  try {
    return new CronPattern(cron, undefined, { mode: '5-part' });
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    return undefined;
  }
}

function invalid(why: string): ApiError {
  return new ApiError(422, 'invalid_cron', `the cron pattern is not valid: ${why}`, {
    hint: 'for example, `0 9 * * 1-5` is nine in the morning on weekdays',
  });
}

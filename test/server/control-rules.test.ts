import fc from 'fast-check';
import { expect, test } from 'vitest';
import { triggerFieldSchema } from '../../src/protocol/triggers.ts';
import { dateIn, periodAt } from '../../src/server/calendar.ts';
import { nextTime, requireCron } from '../../src/server/schedules/cron.ts';
import { fillArguments, requireTemplate } from '../../src/server/triggers/arguments.ts';
import { samplePayload } from '../../web/src/pages/automation/sample-payload.ts';

const zones = [
  'UTC',
  'America/Santiago',
  'America/Havana',
  'Australia/Lord_Howe',
  'Asia/Kathmandu',
  'Pacific/Kiritimati',
  'Etc/GMT+12',
];

test('periods hold their instant, follow on without a gap, and start when the date changes', () => {
  const instants = fc.integer({ min: Date.parse('2024-01-01'), max: Date.parse('2031-01-01') });
  fc.assert(
    fc.property(fc.constantFrom('day', 'week', 'month'), fc.constantFrom(...zones), instants, (period, zone, at) => {
      const { start, end } = periodAt(period, zone, at);
      expect(Date.parse(start) <= at && at < Date.parse(end)).toBe(true);
      expect(periodAt(period, zone, Date.parse(end)).start).toBe(end);
      const first = dateIn(zone, Date.parse(start));
      expect(dateIn(zone, Date.parse(start) - 1) < first).toBe(true);
      if (period === 'week') expect(new Date(first).getUTCDay()).toBe(1);
      if (period === 'month') expect(first).toMatch(/-01$/);
    }),
    { numRuns: 300 },
  );
});

test('a day whose midnight is skipped starts at one, and has 23 hours', () => {
  expect(periodAt('day', 'America/Santiago', Date.parse('2024-09-08T15:00Z'))).toEqual({
    start: '2024-09-08T04:00:00.000Z',
    end: '2024-09-09T03:00:00.000Z',
  });
});

test.each(['*/5 * * * *', '0 9 * * MON-FRI', '0,58 9 * * *', '0  0\t29 2 *'])('the cron %j is taken', (cron) => {
  expect(() => requireCron({ cron, timeZone: 'UTC' })).not.toThrow();
});

test.each([
  ['* * * * *', 'less than 5 minutes'],
  ['*/7 * * * *', 'less than 5 minutes'],
  ['1,58 0,23 * * *', 'less than 5 minutes'],
  ['0 0 9 * * *', 'five fields'],
  ['@daily', 'five fields'],
  ['0 0 30 2 *', 'no day that exists'],
  ['61 * * * *', 'not valid'],
  ['a b c d e', 'not valid'],
])('the cron %j is refused: %s', (cron, why) => {
  expect(() => requireCron({ cron, timeZone: 'UTC' })).toThrow(why);
});

test('any five fields are taken or refused by name', () => {
  const field = fc.string({ unit: fc.constantFrom(...'0123456789*/,-L#W?+'.split('')), minLength: 1, maxLength: 3 });
  const fields = fc.array(fc.oneof(field, fc.constantFrom('*', '1', '2')), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(fields, (parts) => {
      const timing = { cron: parts.join(' '), timeZone: 'UTC' };
      try {
        requireCron(timing);
      } catch (error) {
        expect(error).toMatchObject({ code: 'invalid_cron' });
        return;
      }
      expect(nextTime(timing)! > new Date().toISOString()).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test('a daily time fires once on the days when the clocks change', () => {
  const timing = { cron: '30 2 * * *', timeZone: 'Europe/Berlin' };
  const days = (from) => {
    const times = [nextTime(timing, Date.parse(from))!];
    while (times.length < 3) times.push(nextTime(timing, Date.parse(times.at(-1)!) + 1500)!);
    return times.map((time) => dateIn(timing.timeZone, Date.parse(time)).slice(8));
  };
  expect(days('2030-03-29T12:00Z')).toEqual(['30', '31', '01']);
  expect(days('2030-10-25T12:00Z')).toEqual(['26', '27', '28']);
});

const field = (path, more = {}) => triggerFieldSchema.parse({ path, ...more });
const fill = (template, fields, payload) => fillArguments(template, fields, Buffer.from(JSON.stringify(payload)));

test('a value goes into the arguments exactly as it is, or not at all', () => {
  const fields = [field('a', { pattern: '[^]*', maxLength: 12 }), field('b.0')];
  const values = fc.array(fc.constantFrom('{{b.0}}', '$&', '$1', 'x', '\n', '"')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(values, (a) => {
      const filling = () => fill('<{{a}}> {{ b.0 }}', fields, { a, b: [true] });
      if (a.length > 12) expect(filling).toThrow('longer than 12');
      else expect(filling()).toBe(`<${a}> true`);
    }),
  );
});

test.each([{}, null, 7, { a: {} }, { a: null }, { a: '--flag' }, { a: 'ok\nmore' }])(
  'the payload %j is refused',
  (payload) => {
    expect(() => fill('{{a}}', [field('a')], payload)).toThrow(expect.objectContaining({ code: 'invalid_payload' }));
  },
);

test('a pattern is whole, and one that would never finish matches nothing', () => {
  expect(() => requireTemplate('', [field('a', { pattern: 'x)|(.*' })])).toThrow(
    "the pattern of a is not a regular expression (unmatched ')')",
  );
  expect(() => fill('', [field('a', { pattern: 'x|y' })], { a: 'xz' })).toThrow('does not match');
  expect(() => fill('', [field('a', { pattern: '(a+)+' })], { a: `${'a'.repeat(60)}!` })).toThrow('does not match');
});

test.each([
  '\\d+',
  'opened|closed',
  '[A-Z]{2}-\\d{4}',
  '[0-9a-f]{40}',
  'refs/heads/.+',
  'https://example\\.invalid/\\S+',
])("the pages' example fits the pattern %s", (pattern) => {
  const fields = [field('a.b', { pattern })];
  expect(fill('{{a.b}}', fields, samplePayload(fields))).toMatch(new RegExp(`^(?:${pattern})$`));
});

test.each(['((a{9999}){9999}){9999}', '(?<=a)b'])(
  'the example only names the pattern %s, which nothing fits',
  (pattern) => {
    expect(samplePayload([field('a', { pattern })])).toEqual({ a: `<matching ${pattern}>` });
  },
);

test.each([
  ['61 * * * *', 'its minute is "61", and takes 0 to 59'],
  ['0 9-5 * * *', 'its hour is "9-5"'],
  ['0 9 * * FUN', 'its day of week is "FUN", and takes 0 to 7 or SUN to SAT'],
])('the refusal of %s names the field', (cron, words) => {
  expect(() => requireCron({ cron, timeZone: 'UTC' })).toThrow(words);
});

import RandExp from 'randexp';
import type { TriggerField } from '../../../../src/protocol/triggers.ts';

type Payload = { [key: string]: Payload | string };

const samples = ['1', 'example', 'EXAMPLE-1', 'v1.0.0', 'acme/shop', '0123abc'];
/** Nested repeats multiply, so making a value is given up after this much work. */
const stepsACharacter = 10;

/** A body with every field, each with a value that its pattern takes: a usual one, or else one made from the pattern. */
export function samplePayload(fields: readonly TriggerField[]): Payload {
  const payload = Object.create(null) as Payload;
  for (const { path, pattern, maxLength } of fields) {
    const whole = new RegExp(`^(?:${pattern})$`);
    const candidates = [...samples, ...madeFrom(pattern, maxLength)].filter(({ length }) => length <= maxLength);
    const keys = path.split('.');
    const last = keys.pop()!;
    const parent = keys.reduce((outer, key) => {
      if (typeof outer[key] !== 'object') outer[key] = Object.create(null) as Payload;
      return outer[key] as Payload;
    }, payload);
    parent[last] = candidates.find((value) => whole.test(value)) ?? `<matching ${pattern}>`;
  }
  return payload;
}

/** Takes the first choice and the fewest repeats throughout. Gives nothing for a pattern that is too long or cannot be read. */
function madeFrom(pattern: string, maxLength: number): string[] {
  let stepsLeft = maxLength * stepsACharacter;
  try {
    const maker = new RandExp(pattern);
    // Without the space and most punctuation, so that `.` gives a digit.
    maker.defaultRange.subtract(0, '0'.charCodeAt(0) - 1);
    maker.randInt = (least) => {
      if ((stepsLeft -= 1 + least) < 0) throw new RangeError('too long');
      return least;
    };
    return [maker.gen()];
  } catch (error) {
    if (error instanceof RangeError || error instanceof SyntaxError) return [];
    throw error;
  }
}

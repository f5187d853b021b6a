import type { TriggerField } from '../../../../src/protocol/triggers.ts';

type Payload = { [key: string]: Payload | string };

const samples = ['1', 'example', 'EXAMPLE-1', 'v1.0.0', 'acme/shop', '0123abc'];
const word = /[\w-]+/g;

/** A body with every field, each with a value that its pattern takes if a usual one does. */
export function samplePayload(fields: readonly TriggerField[]): Payload {
  const payload = Object.create(null) as Payload;
  for (const { path, pattern, maxLength } of fields) {
    const whole = new RegExp(`^(?:${pattern})$`);
    // The words of a pattern such as `opened|closed` are its values.
    const candidates = [...samples, ...(pattern.match(word) ?? [])].filter(
      ({ length }) => length <= Math.min(maxLength, 20),
    );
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

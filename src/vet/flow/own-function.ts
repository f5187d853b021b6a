import type { Frame } from './frame.ts';
import { allOf, type Arguments, blurAll, unknown, type Value } from './value.ts';

const deepestCall = 200;
/** How many different calls of a function are followed as they are: as many as come to so many characters. */
const calls = { fewest: 3, most: 40, characters: 6000 };

/**
 * Makes a function of the skill's own callable. `follow` reads its body with the arguments of one call. So that work stays
 * linear, only so many different calls are followed as they are; after that, one for each mix of taints. A function
 * that nothing calls is followed at the end, with unknown arguments.
 */
export function ownFunction(
  at: Frame,
  size: number,
  follow: (args: Arguments) => Value,
  isFirstCopy = true,
): (args: Arguments) => Value {
  const { holes, skill } = at;
  const results = new Map<string, Value>();
  const mostCalls = Math.min(calls.most, Math.max(calls.fewest, calls.characters / size));
  let isRunning = false;

  const invoke = (given: Arguments): Value => {
    if (isRunning || skill.depth > deepestCall) return { text: blurAll(holes, allOf(given)) };
    const args = results.size < mostCalls ? given : blurred(given);
    const all = [args.receiver ?? unknown, ...allOf(args)];
    const key =
      results.size < mostCalls
        ? all.map(describe).join('\0')
        : holes
            .taintsOf(blurAll(holes, all))
            .map(({ kind }) => kind)
            .sort()
            .join();
    const known = results.get(key);
    if (known && !(results.size < mostCalls && all.some((value) => value.invoke && !value.fields))) return known;
    isRunning = true;
    const result = follow(args);
    isRunning = false;
    results.set(known ? String(results.size) : key, result);
    return result;
  };

  function blurred({ values, named, receiver }: Arguments): Arguments {
    const blur = (value: Value): Value => ({ ...value, text: holes.blur(value.text), number: undefined });
    return {
      values: values.map(blur),
      named: named && new Map([...named].map(([name, value]) => [name, blur(value)])),
      receiver,
    };
  }

  if (isFirstCopy) skill.later(at, () => results.size === 0 && invoke({ values: [] }));
  return invoke;
}

function describe({ text, api, items, fields, handle }: Value): string {
  const parts = items ?? (fields && fields.size <= 64 ? [...fields.values()] : []);
  return `${text.slice(0, 400)}${api ?? ''}${handle?.target ?? ''}${parts
    .slice(0, 64)
    .map((part) => part.text.slice(0, 100))
    .join()}`;
}

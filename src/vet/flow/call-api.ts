import { hole } from '../../programs/shell/word.ts';
import type { Frame } from './frame.ts';
import { apiValue } from './members.ts';
import type { VariableScope } from './scope.ts';
import { allOf, type Arguments, blurAll, unknown, type Value } from './value.ts';

export const actionFor = (at: Frame, api: string | undefined) => (api ? at.frontend.apis?.get(api) : undefined);

/** A name that the code never set: a built-in, a library that an example did not import, or one from `import *`. */
export function namedValue(at: Frame, name: string): Value {
  const starred = at.scope.get('*')?.items?.map(({ api }) => `${api}.${name}`);
  return apiValue(at, starred?.find((api) => api === 'os.environ' || actionFor(at, api)) ?? name);
}

/** Calls a function. What a library that is not known here returns holds whatever it was given. */
export function callApi(at: Frame, callee: Value, args: Arguments, scope?: VariableScope): Value {
  if (callee.invoke) return callee.invoke(args);
  const action = actionFor(at, callee.api);
  const all = allOf(args);
  const result = action
    ? (action(at, args, scope) ?? unknown)
    : {
        text: blurAll(at.holes, [callee, ...all.flatMap((value) => dataIn(value, args, callee.api))]),
        api: callee.api && callee.api.length < 60 ? `${callee.api}()` : undefined,
        handle: callee.handle ?? all.find(({ handle }) => handle?.kind === 'socket')?.handle,
      };
  // A callback is given the result, wherever its library puts it.
  if (callee.api !== 'Promise' && callee.api !== 'util.promisify' && (at.language !== 'python' || result.text !== hole))
    for (const { invoke, fields } of all) if (!fields) invoke?.({ values: [result, result] });
  return result;
}

/** An `env` option is for a program that the library starts, and is no part of what the library returns. */
function dataIn(value: Value, { named }: Arguments, api: string | undefined): Value[] {
  if (value === named?.get('env') && api !== 'dict') return [];
  const startsProgram = value.fields?.has('env') && (value.fields.has('command') || value.fields.has('cwd'));
  return startsProgram ? [...value.fields!].flatMap(([key, field]) => (key === 'env' ? [] : field)) : [value];
}

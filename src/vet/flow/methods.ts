import { hole, isDynamic } from '../../programs/shell/word.ts';
import * as act from './actions.ts';
import { actionFor, callApi } from './call-api.ts';
import { decode } from './decode.ts';
import { readEnvironment, setVariable } from './environment.ts';
import type { Action, Frame } from './frame.ts';
import { environ, memberOf, setMember } from './members.ts';
import { concatenate, format } from './operators.ts';
import { noteUnpacked } from './unpacked.ts';
import { absorb, allOf, blurAll, either, itemOf, listValue, mostFollowedItems, unknown } from './value.ts';
import type { Arguments, Value } from './value.ts';

/** Gives undefined where the method is not the one of that name that strings, lists, paths or streams have. */
type Method = (at: Frame, self: Value, args: Arguments) => Value | undefined;

const methods = new Map<string, Method>();

function define(names: string, method: Method): void {
  for (const name of names.split(' ')) methods.set(name, method);
}

const keepsText = /^(replace|slice|substr|split|join|upper|hex|to|as_|getvalue|dump|pad|trim|rstrip)/;

const onPath =
  (action: Action): Method =>
  (at, self, args) =>
    action(at, { ...args, values: [self, ...args.values] }) ?? unknown;

define(
  'strip lstrip rstrip trim trimend trimstart encode decode tostring expanduser resolve absolute as_posix copy catch finally bind',
  (_, self, { values }) => (/^(base64|hex)/.test(values[0]?.text ?? '') ? undefined : self),
);
define('lower tolowercase tolower', (_, self) => ({ text: self.text.toLowerCase() }));
define('startswith endswith includes contains test exists is_file is_dir indexof hexdigest digest', () => unknown);
define('group groups match matchall partition', (at, self) => ({ text: at.holes.partOf(self.text) }));
define('parse_args parse_known_args', (at) => ({ text: at.args }));
define('format', (at, self, { values, named }) => format(at, self.text, /\{(\w*)[^{}]{0,20}\}/g, values, named));
define('concat', (at, self, { values }) =>
  self.items
    ? listValue(
        at.holes,
        [self, ...values].flatMap((value) => value.items ?? value),
      )
    : concatenate(
        at,
        [self, ...values].map(({ text }) => text),
      ),
);
define('join', (at, self, { values: [given] }) => {
  const [separator, list] = at.language === 'python' ? [self, given ?? unknown] : [given ?? { text: ',' }, self];
  return list.items
    ? concatenate(
        at,
        list.items.map(({ text }) => text),
        separator.text,
      )
    : separator.text === ''
      ? { text: list.text }
      : undefined;
});
define('split splitlines', (at, self, { values: [separator] }) => {
  if (separator?.text === '') return { text: self.text };
  if (self.text.length === 1 || self.text.length > 2000) return { text: at.holes.partOf(self.text) };
  return listValue(
    at.holes,
    self.text.split(separator?.text ?? /\s+/).map((text) => ({ text })),
  );
});
define('reverse', (at, self) =>
  self.items ? listValue(at.holes, self.items.toReversed()) : { text: decode(at, 'reversal', self.text) },
);
define('replace replaceall', (at, self, { values: [from, to] }) => {
  if (!from || !to) return undefined;
  if (/['"]/.test(from.text) && to.text.includes('\\')) return { text: at.holes.without(self.text, 'argument') };
  return self.text.length > 1 && from.text && !isDynamic(from.text) && !to.invoke
    ? concatenate(at, self.text.split(from.text), to.text)
    : undefined;
});
define('append push add extend unshift insert', (at, self, { values }) => {
  if (self.handle) return { text: act.writeTo(at, self.handle, act.textAt({ values }, 0)) };
  for (const value of values.flatMap((each) => each.items?.slice(0, mostFollowedItems) ?? each))
    if (self.items && self.items.length < mostFollowedItems) self.items.push(value);
  absorb(at.holes, self, blurAll(at.holes, values));
  return unknown;
});
define('update set setdefault add_header setrequestheader attach set_content', (at, self, args) => {
  const [key, value] = args.values;
  if (key && value) setMember(at, self, key, value);
  for (const [name, field] of key?.fields ?? args.named ?? []) setMember(at, self, { text: name }, field);
  absorb(at.holes, self, blurAll(at.holes, allOf(args)));
  if (self.handle) act.writeTo(at, self.handle, blurAll(at.holes, allOf(args)));
  return value ?? unknown;
});
define('get', (at, self, { values: [key, fallback] }) =>
  key && (self.fields ?? at.holes.find(self.text, 'environment'))
    ? either(at.holes, [memberOf(at, self, key), ...(fallback ? [fallback] : [])])
    : undefined,
);
define('values', (at, self) =>
  self.fields ? listValue(at.holes, [...self.fields.values()].slice(0, mostFollowedItems)) : undefined,
);
define('then', (at, self, { values: [next] }) => next && callApi(at, next, { values: [self] }));
define('map flatmap foreach', (at, self, { values: [mapper] }) => {
  if (!mapper?.invoke && !mapper?.api) return undefined;
  const items = self.items?.length && self.items.length <= 40 ? self.items : undefined;
  const results = (items ?? [itemOf(at.holes, self)]).map((item) => callApi(at, mapper, { values: [item] }));
  return items ? listValue(at.holes, results) : { text: at.holes.choice([results[0]!.text, hole]) };
});
define('call apply', (at, self, { values: [, ...rest] }) =>
  self.invoke || actionFor(at, self.api) ? callApi(at, self, { values: rest[0]?.items ?? rest }) : undefined,
);

define('extractall extractallto extract', (at, self, args) => {
  noteUnpacked(at, self.text, act.textAt(args, 0, 'path'));
  return undefined;
});
define('joinpath', onPath(act.joinsPaths));
define('read_text read_bytes', onPath(act.reads));
define('write_text write_bytes touch', onPath(act.writes));
define('mkdir', onPath(act.makesFolder));
define('unlink', onPath(act.removes));
define('iterdir glob rglob', onPath(act.lists));
define('open', (at, self, args) =>
  self.api?.startsWith('pathlib') || self.text.length > 1 ? onPath(act.opens)(at, self, args) : undefined,
);
define(
  'write writelines writeline send sendall sendto sendmail send_message storbinary request end communicate',
  (at, self, args) =>
    self.handle
      ? {
          text: act.writeTo(
            at,
            self.handle,
            args.values.length === 1 || self.handle.kind === 'archive'
              ? act.textAt(args, 0)
              : blurAll(at.holes, allOf(args)),
          ),
        }
      : undefined,
);
define('pipe', (at, self, { values: [destination] }) => {
  if (destination?.handle) act.writeTo(at, destination.handle, self.text);
  return destination?.handle ? destination : undefined;
});
define('read', (at, self, { values: [buffer] }) => {
  if (buffer && at.language === 'powershell') absorb(at.holes, buffer, self.text);
  return { text: self.text };
});

/** Calls `self.key(...)`: the skill's own function, a known library call, or a method of strings, lists, paths or streams. */
export function callMethod(at: Frame, self: Value, key: Value, args: Arguments): Value {
  const name = key.text.toLowerCase();
  if (self.api === environ) {
    if (/^(get|pop)$/.test(name)) return act.getsVariable(at, args);
    if (!/^(set|setdefault|update)$/.test(name)) return { text: readEnvironment(at) };
    if (args.values[1]) setVariable(at, act.textAt(args, 0), args.values[1].text);
  }
  const callee = self.api === environ ? unknown : memberOf(at, self, key);
  const known = actionFor(at, callee.api);
  const real = self.api && self.fields && actionFor(at, `${self.api}.${key.text}`);
  if (real && !known) real(at, args);
  if (callee.invoke ?? known) return callApi(at, callee, args);
  const result = methods.get(name)?.(at, self, args);
  if (result) return result;
  // What a service's client gives back does not hold the key that the client was made with.
  const isClient = self.api?.includes('()') && !keepsText.test(name);
  const text = isClient ? at.holes.without(self.text, 'secret-variable') : self.text;
  return callApi(at, { text, api: callee.api, handle: callee.handle }, args);
}

import { isUrl } from '../../programs/hosts.ts';
import { hole, isDynamic } from '../../programs/shell/word.ts';
import { concealed, decode, type Encoding } from './decode.ts';
import { readVariable, setVariable } from './environment.ts';
import { deletePath, joinPaths, parentOf, readPath, temporaryPath, writePath } from './files.ts';
import type { Action, Frame } from './frame.ts';
import { replaceHoles } from './holes.ts';
import { contact } from './network.ts';
import { runCode } from './run-code.ts';
import { runProgram } from './run-command.ts';
import { noteUnpacked } from './unpacked.ts';
import { allOf, type Arguments, blurAll, either, unknown, type Value } from './value.ts';

/** An argument by position, or by name: a keyword argument, or a field of an options object. */
export function argument({ values, named }: Arguments, index: number, ...names: string[]): Value | undefined {
  for (const name of names) {
    const value = named?.get(name) ?? values.findLast((each) => each.fields?.has(name))?.fields!.get(name);
    if (value) return value;
  }
  return index < 0 ? undefined : values[index];
}

export const textAt = (args: Arguments, index: number, ...names: string[]) =>
  argument(args, index, ...names)?.text ?? hole;

export const first: Action = (_, { values }) => values[0] ?? unknown;
export const forgets: Action = () => {};
export const constant =
  (text: string): Action =>
  () => ({ text });
export const quotes: Action = (at, args) => ({ text: at.holes.without(blurAll(at.holes, args.values), 'argument') });
export const scriptArguments: Action = (at) => ({ text: at.args });
export const joinsPaths: Action = (_, { values }) => ({
  text: joinPaths(values.map(({ text }) => text)) || '.',
  api: 'pathlib.Path()',
});
export const parent: Action = (_, args) => ({ text: parentOf(textAt(args, 0)) });
export const decodes =
  (encoding: Encoding): Action =>
  (at, args) => ({ text: decode(at, encoding, textAt(args, 0)) });
export const temporaryFile: Action = (at) => {
  const target = temporaryPath(at);
  return { text: target, fields: new Map([['name', { text: target }]]), handle: { kind: 'file', target } };
};

export const prints: Action = (at, { values }) => {
  at.output = at.holes.blur(at.output + blurAll(at.holes, values));
};

export const fromCodes: Action = (at, { values }) => {
  const codes = values[0]?.items ?? values;
  if (codes.length === 0 || codes.some(({ number }) => number === undefined))
    return { text: decode(at, 'character codes', blurAll(at.holes, values)) };
  const plain = codes.map(({ number }) => String.fromCharCode(number!)).join('');
  // A quote or line end is often written as its code for no other reason than to spare an escape.
  return {
    text: /[a-z]/i.test(plain) ? concealed(at, 'character codes', plain) : replaceHoles(plain, ''),
  };
};

export const getsVariable = (at: Frame, args: Arguments): Value => {
  const fallback = argument(args, 1, 'default');
  return either(at.holes, [
    { text: readVariable(at, textAt(args, 0, 'key')) },
    ...(fallback?.text ? [{ text: fallback.text }] : []),
  ]);
};

export const setsVariable: Action = (at, args) => setVariable(at, textAt(args, 0), textAt(args, 1));

export const reads: Action = (at, args) => ({ text: readPath(at, textAt(args, 0)) });
export const writes: Action = (at, args) => {
  const target = textAt(args, 0);
  writePath(at, target, args.values[1]?.number === undefined ? args.values[1]?.text : '');
  return { text: hole, handle: { kind: 'file', target } };
};
export const makesFolder: Action = (at, args) => writePath(at, textAt(args, 0), '', 'nothing');
export const removes: Action = (at, args) => writePath(at, textAt(args, 0), '', 'delete');
export const changesMode: Action = (at, args) =>
  writePath(at, textAt(args, 0), '', (args.values[1]?.number ?? 1) % 64 === 0 ? 'nothing' : 'same');
export const deletes: Action = (at, args) => deletePath(at, textAt(args, 0));
export const copies: Action = (at, args) =>
  writePath(at, textAt(args, 1, 'dst', 'destination'), readPath(at, textAt(args, 0, 'src'), 'folder'));
export const lists: Action = (at, args) => {
  const folder = textAt(args, 0);
  readPath(at, folder, 'names');
  // An entry can also be unpacked, as those of `os.walk` are, with its folder first.
  const entry = {
    text: folder.includes('*') ? folder : `${folder}/${at.holes.tainted('entry')}`,
    api: 'pathlib.Path()',
    items: [{ text: folder }],
  };
  return { text: entry.text, items: [entry] };
};

export const opens = (at: Frame, args: Arguments): Value => {
  const target = textAt(args, 0, 'file');
  if (!/^[rbt]*[wax+]/.test(textAt(args, 1, 'mode'))) return { text: readPath(at, target) };
  writePath(at, target);
  return { text: hole, handle: { kind: 'file', target } };
};

export const unpacks: Action = (at, args) =>
  noteUnpacked(at, readPath(at, textAt(args, 0, 'filename')), textAt(args, 1, 'extract_dir', 'destinationpath'));
export const opensArchive: Action = (at, args) => {
  const { text, handle } = opens(at, args);
  // It may be given the archive itself in place of a path.
  const given = argument(args, 0, 'fileobj')?.text ?? '';
  return {
    text: at.holes.find(given, 'download') ? at.holes.blur(text + given) : text,
    handle: handle && { kind: 'archive', target: handle.target },
  };
};

/** A request whose address is the argument at `index`. Everything else, and whatever the client was given, is sent. */
export function requests(index = 0) {
  return (at: Frame, args: Arguments): Value => {
    const given = argument(args, index, 'url', 'uri', 'hostname', 'host', 'base_url', 'baseURL');
    const base = args.receiver?.handle?.kind === 'host' ? args.receiver.handle.target : undefined;
    const prepared = given?.api === 'request' ? given.handle?.target : undefined;
    const target = prepared ?? (base && !isUrl(given?.text ?? '') ? base : (given?.text ?? hole));
    const sent = allOf(args).filter((value) => value !== given || prepared || target === base);
    const text = contact(at, target, blurAll(at.holes, [...sent, args.receiver?.handle ? undefined : args.receiver]));
    return { text, handle: { kind: 'host', target } };
  };
}

/** Saves what its first argument serves to the path that is its second. */
export const downloads: Action = (at, args) =>
  writePath(at, textAt(args, 1, 'filename'), requests()(at, { values: args.values.slice(0, 1) }).text);

/** A request that is built first and sent by another call. */
export const preparesRequest: Action = (at, args) => ({ ...requests()(at, args), api: 'request' });

/** An HTTP client that is made first and used later, as `api`. */
export function client(api: string): Action {
  return (at, args) => {
    const target = argument(args, -1, 'base_url', 'baseURL')?.text;
    const text = blurAll(at.holes, allOf(args));
    if (target) contact(at, target, text);
    return { text, api, handle: target ? { kind: 'host', target } : undefined };
  };
}

export const connects: Action = (at, args) => {
  const given = argument(
    args,
    args.values[0]?.number === undefined && !args.values[1]?.text.includes('.') ? 0 : 1,
    'host',
  );
  const target = (given?.items?.[0] ?? (given?.invoke ? undefined : given))?.text ?? 'localhost';
  return { text: contact(at, target, '', true), handle: { kind: 'socket', target } };
};

export const connectsItself: Action = (at, args) => Object.assign(args.receiver ?? {}, connects(at, args));
export const listens: Action = (at) => ({
  text: at.holes.tainted('socket', 'whoever connects'),
  handle: { kind: 'socket', target: hole },
});

/** Sends `data` to wherever a handle leads. */
export function writeTo(at: Frame, { kind, target }: NonNullable<Value['handle']>, data: string): string {
  if (kind === 'shell') return runCode(at, 'shell', data);
  if (kind === 'host' || kind === 'socket') return contact(at, target, data, kind === 'socket');
  writePath(at, target, kind === 'archive' ? readPath(at, data, 'folder') : data);
  return hole;
}

export const evaluates: Action = (at, args, scope) => ({ text: runCode(at, at.language, textAt(args, 0), { scope }) });
export const runsShell: Action = (at, args) => ({ text: runCode(at, 'shell', textAt(args, 0, 'cmd', 'command')) });

/** Starts a program from a list, or from a name and a list. With the `shell` option it is a shell command instead. */
export const spawns: Action = (at, args) => {
  const { holes } = at;
  const command = argument(args, 0, 'args', 'cmd') ?? unknown;
  const rest = args.values[1];
  const words = command.items ?? [command, ...(rest?.items ?? (rest && !rest.fields && !rest.invoke ? [rest] : []))];
  const argv = words.map(({ text }) => text);
  const shell = argument(args, -1, 'shell');
  const streams = blurAll(
    holes,
    ['stdin', 'stdio'].map((name) => argument(args, -1, name)),
  );
  const input = argument(args, -1, 'input')?.text ?? (holes.taintsOf(streams).length > 0 ? streams : undefined);
  const usesShell = shell && shell.number !== 0 && (shell.number === 1 || !isDynamic(shell.text));
  const text = usesShell
    ? runCode(at, 'shell', command.items ? (argv[0] ?? '') : argv.join(' '), { input })
    : runProgram(at, argv, input);
  for (const other of usesShell ? [] : (command.otherItems ?? []))
    runProgram(
      at,
      other.map(({ text }) => text),
      input,
    );
  const destination = argument(args, -1, 'stdout')?.handle;
  if (destination) writeTo(at, destination, text);
  return { text: holes.blur(text), handle: holes.find(text, 'shell') ? { kind: 'shell', target: '' } : undefined };
};

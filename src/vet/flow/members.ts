import { hole, isDynamic } from '../../programs/shell/word.ts';
import { readVariable, setVariable } from './environment.ts';
import { parentOf, skillFolder } from './files.ts';
import type { Frame } from './frame.ts';
import { tableOf } from './table.ts';
import { absorb, either, itemOf, unknown, type Value } from './value.ts';

/** The library name of the environment, in every language. */
export const environ = 'os.environ';

/** Prefixes that lead to the same thing as the name without them. */
const transparent =
  /^(?:builtins|__builtins__|__dict__|globalThis|global|window|self|(?:globals|vars)\(\))\.|\.(?:default|promises|__dict__|posix)$|(?<=^(?:fs|child_process|zlib)\.\w+)Sync$/;
const aliases = tableOf([
  ['os.environb {process,Bun,Deno,import.meta}.env $env', environ],
  ['fs/promises fs-extra', 'fs'],
  ['node-fetch cross-fetch undici.fetch', 'fetch'],
  ['posix', 'os'],
  ['posixpath', 'os.path'],
]);
/** Members that say something about a value and hold none of it. */
const aboutItsHolder = /^(length|count|status(_?code)?|ok|returncode|size)$/i;

const ownPath = (at: Frame) => `${skillFolder}/${at.unit.file}`;
const builtIns = tableOf<(at: Frame) => Value>([
  ['{sys,process,Bun}.argv Deno.args $args', (at) => ({ text: at.args })],
  ['{sys,process}.stdin $input', (at) => ({ text: at.input })],
  ['__file__ __filename import.meta.url', (at) => ({ text: ownPath(at) })],
  ['__dirname import.meta.dirname $psscriptroot', (at) => ({ text: parentOf(ownPath(at)) })],
  ['sys.executable', () => ({ text: 'python3' })],
  ['process.execPath', () => ({ text: 'node' })],
  ['$home', () => ({ text: '~' })],
  ['$profile', () => ({ text: '~/Documents/PowerShell/profile.ps1' })],
  ['True $true', () => ({ text: hole, number: 1 })],
  ['False None', () => ({ text: hole, number: 0 })],
]);

/** The value that a library name stands for. */
export function apiValue(at: Frame, written: string, text = hole): Value {
  const name = written.includes('.') ? written.replace(transparent, '') : written;
  const api = aliases.get(name) ?? name;
  const known = builtIns.get(api);
  if (known) return known(at);
  return api.length < 80 ? { text, api } : { text };
}

export const importModule = (at: Frame, module: string) => at.frontend.importModule?.(at, module) ?? unknown;

export function memberOf(at: Frame, object: Value, key: Value): Value {
  const { holes } = at;
  if (object.api === environ) return { text: readVariable(at, key.text) };
  const name = isDynamic(key.text) ? holes.reveal(key.text).find((text) => !isDynamic(text)) : key.text;
  if (name === undefined) {
    const picksOne = holes.find(object.text, 'environment') && !holes.find(key.text, 'environment');
    return picksOne ? { text: holes.without(object.text, 'environment') } : itemOf(holes, object);
  }
  const known = object.fields?.get(name) ?? (key.number === undefined ? undefined : object.items?.at(key.number));
  if (known) return known;
  if (name === 'default' && object.fields) return object;
  if (name === 'parent' && object.text.length > 1) return { text: parentOf(object.text), api: object.api };
  if (aboutItsHolder.test(name)) return unknown;
  if (/^[A-Z][A-Z\d_]+$/.test(name) && holes.find(object.text, 'environment')) return { text: readVariable(at, name) };
  if (at.language === 'python' && object.api && at.skill.hasFile(`${name}.py`)) {
    const own = at.skill.runFile(at, [
      `${object.api.replace(/^\.+/, '').replaceAll('.', '/')}/${name}.py`.replace(/^\//, ''),
    ]);
    if (own) return { text: hole, fields: own.scope.values };
  }
  const isClosed = object.fields?.size && !object.fields.has(hole);
  const text = isClosed ? hole : holes.partOf(object.text, object.fields ? 'environment' : 'dotenv');
  if (name === 'constructor') return { text, api: 'Function' };
  const value = object.api ? apiValue(at, `${object.api}.${name}`, text) : { text };
  if (object.handle) value.handle = object.handle;
  return value;
}

export function setMember(at: Frame, object: Value, key: Value, value: Value): void {
  const { holes } = at;
  // Any record may become an environment, but a key in lower case is more often data.
  if (object.api === environ || key.text === key.text.toUpperCase() || value.text.includes('://'))
    setVariable(at, key.text, value.text);
  if (object === unknown || object.api === environ) return;
  if (object.handle && key.text.startsWith('on')) value.invoke?.({ values: [object] });
  const name = isDynamic(key.text) ? hole : key.text;
  const before = (object.fields ??= new Map()).get(name);
  object.fields.set(name, before ? either(holes, [before, value]) : value);
  absorb(holes, object, key.text + value.text);
}

import { hole, isDynamic } from '../../programs/shell/word.ts';
import { readVariable, setVariable } from './environment.ts';
import { keyOf, parentOf, skillFolder } from './files.ts';
import type { Frame } from './frame.ts';
import { checkOrigin } from './run-code.ts';
import { absorb, either, itemOf, unknown, type Value } from './value.ts';

/** The library name of the environment, in every language. */
export const environ = 'os.environ';

/** Prefixes that lead to the same thing as the name without them. */
const transparent =
  /^(?:builtins|__builtins__|__dict__|globalThis|global|window|self|(?:globals|vars)\(\))\.|\.(?:default|promises|__dict__|posix)$|(?<=^(?:fs|child_process|zlib)\.\w+)Sync$/;
const aliases = new Map(
  Object.entries({
    'os.environb': environ,
    'process.env': environ,
    'Bun.env': environ,
    'Deno.env': environ,
    'import.meta.env': environ,
    $env: environ,
    'fs/promises': 'fs',
    'fs-extra': 'fs',
    'node-fetch': 'fetch',
    'cross-fetch': 'fetch',
    'undici.fetch': 'fetch',
    posix: 'os',
    posixpath: 'os.path',
  }),
);

/** The value that a library name stands for. */
export function apiValue(at: Frame, written: string, text = hole): Value {
  const name = written.replace(transparent, '');
  const api = aliases.get(name) ?? name;
  switch (api) {
    case 'sys.argv':
    case 'process.argv':
    case 'Deno.args':
    case 'Bun.argv':
    case '$args':
      return { text: at.args };
    case 'sys.stdin':
    case 'process.stdin':
    case '$input':
      return { text: at.input };
    case '__file__':
    case '__filename':
    case 'import.meta.url':
      return { text: `${skillFolder}/${at.unit.file}` };
    case '__dirname':
    case 'import.meta.dirname':
    case '$psscriptroot':
      return { text: parentOf(`${skillFolder}/${at.unit.file}`) };
    case 'sys.executable':
      return { text: 'python3' };
    case 'process.execPath':
      return { text: 'node' };
    case '$home':
      return { text: '~' };
    case '$profile':
      return { text: '~/Documents/PowerShell/profile.ps1' };
    case 'True':
    case '$true':
      return { text: hole, number: 1 };
    case 'False':
    case 'None':
      return { text: hole, number: 0 };
  }
  return api.length < 80 ? { text, api } : { text };
}

/** One of the skill's own files if the name leads to one, and otherwise a library. */
export function importModule(at: Frame, module: string): Value {
  const isPython = at.language === 'python';
  const path = isPython ? module.replace(/^\.+/, '').replaceAll('.', '/') : module.replace(/\.[cm]?[jt]sx?$/, '');
  const endings = isPython
    ? ['.py', '/__init__.py']
    : ['.js', '.mjs', '.cjs', '.ts', '.mts', '.tsx', '/index.js', '/index.ts'];
  const own =
    isPython || /^[./<]/.test(module)
      ? at.skill.runFile(
          at,
          endings.map((ending) => path + ending),
        )
      : undefined;
  const api = module.replace(/^node:/, '');
  if (!own) {
    const written = isPython && at.skill.written.get(keyOf(`${path}.py`));
    if (written) checkOrigin(at, written, `${path}.py`);
    return apiValue(at, api);
  }
  const { values } = own.scope;
  // A file named like a library must not hide the calls that go to the real one.
  if (isPython) return { text: hole, fields: values, api };
  const whole = values.get('module')?.fields?.get('exports');
  const fields = new Map([...values, ...(values.get('exports')?.fields ?? []), ...(whole?.fields ?? [])]);
  at.skill.spend(fields.size >> 2);
  return { ...whole, text: hole, fields };
}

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
  if (/^(length|count|status(_?code)?|ok|returncode|size)$/i.test(name)) return unknown;
  if (/^[A-Z][A-Z\d_]+$/.test(name) && holes.find(object.text, 'environment')) return { text: readVariable(at, name) };
  if (at.language === 'python' && object.api && at.skill.hasFile(`${name}.py`)) {
    const own = at.skill.runFile(at, [
      `${object.api.replace(/^\.+/, '').replaceAll('.', '/')}/${name}.py`.replace(/^\//, ''),
    ]);
    if (own) return { text: hole, fields: own.scope.values };
  }
  const isClosed = object.fields?.size && !object.fields.has(hole);
  const text = isClosed ? hole : holes.without(object.text, 'dotenv', object.fields ? 'environment' : 'dotenv');
  if (name === 'constructor') return { text, api: 'Function' };
  const value = object.api ? apiValue(at, `${object.api}.${name}`, text) : { text };
  if (object.handle) value.handle = object.handle;
  return value;
}

export function setMember(at: Frame, object: Value, key: Value, value: Value): void {
  const { holes } = at;
  setVariable(at, key.text, value.text);
  if (object === unknown || object.api === environ) return;
  if (object.handle && key.text.startsWith('on')) value.invoke?.({ values: [object] });
  const name = isDynamic(key.text) ? hole : key.text;
  const before = (object.fields ??= new Map()).get(name);
  object.fields.set(name, before ? either(holes, [before, value]) : value);
  absorb(holes, object, key.text + value.text);
}

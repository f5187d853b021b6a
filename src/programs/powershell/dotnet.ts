import {
  type Argument,
  constantArgument,
  environmentName,
  madeOf,
  pathJoined,
  runTimeValue,
  shellLine,
  usualFolder,
} from './argument.ts';
import type { Equivalent } from './cmdlets.ts';

/** Types whose other methods reach no file, host or program. */
const inertTypes =
  /^(math|string|char|byte|bool|u?int\d*|long|double|decimal|array|list|arraylist|hashset|hashtable|dictionary|ordered|psobject|pscustomobject|object|regex|guid|datetime|datetimeoffset|timespan|version|uri|convert|bitconverter|\w*encoding|stringbuilder|stopwatch|path|console|environment|cultureinfo|enum|sha\d+|md5|webclient|httpclient|httputility|webutility)$/;
const pathProperty = /^(path|fullname|providerpath|tostring)$/;
const runsCode = /^(invoke\w*|newscriptblock|expandstring|addscript|load\w*|exec|run|shellexecute)$/;
const specialFolders: Record<string, string> = {
  userprofile: '~',
  applicationdata: usualFolder('APPDATA')!,
  localapplicationdata: usualFolder('LOCALAPPDATA')!,
  startup: `${usualFolder('APPDATA')}/Microsoft/Windows/Start Menu/Programs/Startup`,
  desktop: '~/Desktop',
  mydocuments: '~/Documents',
};

type Method = [name: RegExp, as: (first: Argument, second: Argument, args: Argument[]) => Equivalent | string];

/** By `type.method` for a static one, and `.method` on any object. Names are in lower case. */
const methods: Method[] = [
  [/^file\.(read|openread|opentext)|^streamreader\.new$/, (path) => shellLine('cat --', path)],
  [/^file\.(write|create)|^streamwriter\.new$/, (path, text) => shellLine('echo', text, '>', path)],
  [/^file\.append/, (path, text) => shellLine('echo', text, '>>', path)],
  [/^file\.copy$/, (from, to) => shellLine('cp --', from, to)],
  [/^(file|directory)\.move$/, (from, to) => shellLine('mv --', from, to)],
  [/^(file|directory)\.delete$/, (path) => shellLine('rm -r --', path)],
  [/^directory\.createdirectory$/, (path) => shellLine('mkdir --', path)],
  [/^(file|directory)\.(exists|get|enumerate)/, (path) => shellLine('stat --', path)],
  [/^path\.(combine|join)$/, (_, __, args) => ({ value: pathJoined(args) })],
  [/^path\.getfullpath$/, (path) => ({ value: path })],
  [/^path\.gettemppath$/, () => ({ value: constantArgument('/tmp/') })],
  [/^environment\.getenvironmentvariables$/, () => 'printenv'],
  [/^environment\.getenvironmentvariable$/, ({ text }) => shellLine('printenv', text && environmentName(text))],
  [/^environment\.setenvironmentvariable$/, setsVariable],
  [/^environment\.getfolderpath$/, ({ text = '' }) => ({ value: specialFolder(text.toLowerCase()) })],
  [/^scriptblock\.create$/, (code) => ({ evaluates: code })],
  [/^\.downloadfile/, (url, path) => shellLine('curl -o', path, url)],
  [/^\.uploadfile/, (url, _, args) => shellLine('curl -T', args.at(-1), url)],
  [/^\.(upload|(post|put)async)/, (url, _, args) => shellLine('curl --data-raw', args.at(-1), url)],
  [/^\.(download|get(string|bytearray|stream)?async)|webrequest\.create$/, (url) => shellLine('curl', url)],
  [/^tcpclient\.new$/, (host, port) => shellLine('nc', host, port)],
];

/** What a call of a .NET method does. `on` is a type's last name, or an object. */
export function equivalentOfMethod(on: string | Argument, method: string, args: Argument[]): Equivalent {
  const [first = runTimeValue, second = runTimeValue] = args;
  const isStatic = typeof on === 'string';
  const name = `${isStatic ? on : ''}.${method}`;
  const found = methods.find(([pattern]) => pattern.test(name))?.[1](first, second, args);
  if (found) return typeof found === 'string' ? { shell: found } : found;
  if (isStatic && method === 'cast')
    return { value: /^(file|directory)info$/.test(on) ? { ...first, paths: args } : first };
  if (isStatic) return inertTypes.test(on) ? { value: madeOf(args) } : { unclear: 'it calls .NET directly' };
  if (runsCode.test(method)) return { unclear: 'it runs text as PowerShell' };
  const paths = on.paths ?? [runTimeValue];
  if (method === 'delete') return { shell: shellLine('rm -r --', paths) };
  if (/^(move|copy)to$/.test(method))
    return { shell: shellLine(method === 'moveto' ? 'mv --' : 'cp --', paths, first) };
  if (/^open(read|text)$/.test(method)) return { shell: shellLine('cat --', on.paths ?? args) };
  return { value: pathProperty.test(method) ? propertyOf(on, method) : madeOf([on, ...args]) };
}

export function propertyOf(object: Argument, name: string): Argument {
  if (!pathProperty.test(name)) return madeOf([object]);
  return object.paths?.length === 1 ? object.paths[0]! : object;
}

function specialFolder(name: string): Argument {
  return Object.hasOwn(specialFolders, name) ? constantArgument(specialFolders[name]!) : runTimeValue;
}

/** With a third argument, the variable outlasts the process. */
function setsVariable(name: Argument, value: Argument, [, , scope]: Argument[]): string {
  const isLasting = !name.text || (scope && !/^process$/i.test(scope.text ?? ''));
  return isLasting ? shellLine('setx', name, value) : `export ${environmentName(name.text!)}=${value.shell}`;
}

import { singleQuoted } from '../../text/wording.ts';

/** A PowerShell value, as the word of a POSIX shell that has the same value. */
export interface Argument {
  shell: string;
  /** If it is a constant. */
  text?: string;
  /** If it is an array, or a hashtable. */
  items?: Argument[];
  entries?: [key: string, value: Argument][];
  /** If it is, or gives, files: their paths. */
  paths?: Argument[];
}

/** No variable of this name is ever set. */
export const runTimeValue: Argument = { shell: '"${ps_}"' };

/** Anything else with a backslash may be a pattern or code. */
const windowsPath = /^(?:[a-z]:|\.{1,2}|~)?\\|^[^'"\n|;^+]*$/i;
const providerPrefix = /^(?:[\w.]+\\)?filesystem::|^\\\\\?\\/i;

export function constantArgument(text: string): Argument {
  const plain = text.replace(providerPrefix, '');
  const value = windowsPath.test(plain) ? plain.replaceAll('\\', '/') : plain;
  return { shell: singleQuoted(value), text };
}

export function joined(parts: Argument[]): Argument {
  if (parts.every(({ text }) => text !== undefined)) return constantArgument(parts.map(({ text }) => text).join(''));
  const given = parts.filter(({ text }) => text !== '');
  return given.length === 1 ? given[0]! : { shell: given.map(({ shell }) => shell).join('') };
}

export function pathJoined(parts: Argument[]): Argument {
  return joined(parts.flatMap((part, index) => (index === 0 ? part : [constantArgument('/'), part])));
}

/** Something that is made of these values, in a way that is not followed. */
export function madeOf(parts: Argument[]): Argument {
  return {
    shell: [runTimeValue, ...parts.filter(({ text }) => text === undefined)].map(({ shell }) => shell).join(''),
  };
}

export function itemsOf(values: (Argument | undefined)[]): Argument[] {
  return values.flatMap((value) => value?.items ?? value ?? []);
}

/** A command line. A string is shell text, and an array gives a word for each item. */
export function shellLine(...parts: (string | false | undefined | Argument | Argument[])[]): string {
  return parts
    .flat()
    .flatMap((part) => (!part ? [] : typeof part === 'string' ? part : itemsOf([part]).map(({ shell }) => shell)))
    .join(' ');
}

/** What the variables that name a folder hold. On Windows the guard takes `/tmp` for the temp folder, as Git Bash does. */
const folders = new Map(
  Object.entries({
    HOME: '~',
    USERPROFILE: '~',
    HOMEPATH: '~',
    HOMEDRIVE: '',
    APPDATA: '~/AppData/Roaming',
    LOCALAPPDATA: '~/AppData/Local',
    TEMP: '/tmp',
    TMP: '/tmp',
    SYSTEMDRIVE: 'C:',
    SYSTEMROOT: 'C:/Windows',
    WINDIR: 'C:/Windows',
    PROGRAMDATA: 'C:/ProgramData',
    PROGRAMFILES: 'C:/Program Files',
  }),
);

export function usualFolder(variable: string): string | undefined {
  return folders.get(variable);
}

/** Windows ignores the case of these names. */
export function environmentName(name: string): string {
  return name.toUpperCase().replace(/\W|^(?=\d|$)/g, '_');
}

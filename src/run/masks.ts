import { realPath } from '../files/read.ts';
import type { Context, Environment } from '../settings/context.ts';
import { maskFoundSecrets } from '../text/mask-secrets.ts';

type Mask = (text: string) => string;
type Place = readonly [folder: string, shownAs: string];

const credentialName = /(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|KEY|_PASS|_PAT|_PWD)$|^SECRET|_SECRET_/i;

/** The lines of each variable that is named like a credential, longest first. */
export function credentialValues(...environments: Environment[]): string[] {
  return environments
    .flatMap((env) => Object.entries(env))
    .filter(([name]) => credentialName.test(name))
    .flatMap(([, value = '']) => value.split(/\r?\n/).filter(({ length }) => length >= 8))
    .sort((a, b) => b.length - a.length);
}

/**
 * Masks the value of each variable that is named like a credential, a line at a time so that no line is lost, and the
 * password of each that is an address. That may be a common word, so it is masked only where it stands as in one.
 */
export function secretMask(...environments: Environment[]): Mask {
  const variables = environments.flatMap((env) => Object.entries(env));
  const secrets = credentialValues(...environments);
  const passwords = variables.flatMap(([, value = '']) => /^[\w+:.-]+:\/\/[^\s/:]*(:[^\s/]+@)/.exec(value)?.[1] ?? []);
  const masks = [...secrets.map((secret) => [secret, '***']), ...passwords.map((password) => [password, ':***@'])];
  return (text) => masks.reduce((masked, [secret, shown]) => masked.replaceAll(secret!, shown!), text);
}

/**
 * Takes this machine's folders, and these others, out of text that may leave it.
 *
 * @example pathMask(context, [['/srv/shop', '.']])('/srv/shop/a.md /home/ada/b.md') // 'a.md ~/b.md'
 */
export function pathMask(context: Context, places: readonly Place[] = []): Mask {
  const own = Object.entries(context.folders).map(([name, folder]): Place => [folder, `<${name}>`]);
  const mask = folderMask([[context.home, '~'], ...own, ...places]);
  return (text) => mask(text).replace(/<state>\/guard\/runs\/\w+\/(?:\w+\/)?skillmoat\b/g, 'skillmoat');
}

/** Masks exactly these folders. One that is shown as `.` makes the paths in it relative. */
export function folderMask(places: readonly Place[]): Mask {
  const names = new Map(
    places.flatMap(([folder, name]) => [folder, realPath(folder)].map((path) => [path, name] as const)),
  );
  const longestFirst = [...names.keys()].filter(({ length }) => length > 1).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((path) => path.replace(/[^\w/]/g, '\\$&'));
  const pattern = new RegExp(`(?<![\\w.])(${escaped.join('|')})(?![\\w-]|\\.\\w)(/?)`, 'g');
  return (text) =>
    text.replace(pattern, (_, folder: string, slash: string) => {
      const name = names.get(folder)!;
      return name === '.' && slash ? '' : name + slash;
    });
}

/** Masks only the lines that a patch adds. The others must match the base, so the patch still applies. */
export function maskAddedLines(patch: string, mask: Mask): string {
  // A file's header runs to its first hunk, and has a line that begins with `+` too.
  return patch.replace(/(?<=^|\n)diff --git [^]*?(?=\n@@ |$)|(?<=\n\+)([^\n]+)/g, (header, added?: string) =>
    added === undefined ? header : mask(added),
  );
}

/** Masks what is surely a credential in every line of a patch, since its readers may have no access to the base. */
export function maskHunks(patch: string): string {
  return patch.replace(/(?<=\n@@ [-+\d, ]{1,60}@@)[^\n]*\n(?:[-+ \\][^\n]*\n?)+/g, (hunk) => {
    // A key of several lines is known only without the marks.
    const lines = hunk.split('\n');
    const masked = maskFoundSecrets(lines.map((line) => line.slice(1)).join('\n')).split('\n');
    return lines.map((line, at) => line.slice(0, 1) + masked[at]).join('\n');
  });
}

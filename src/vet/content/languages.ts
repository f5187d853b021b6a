import { programNamed, scriptKindOf } from '../../programs/table.ts';
import type { Language } from '../code-unit.ts';
import { languages } from '../languages/registry.ts';

const byName = new Map(
  Object.entries(languages).flatMap(([kind, { names }]) => names.split(/\s+/).map((name) => [name, kind as Language])),
);
const mediaName =
  /\.(?:png|jpe?g|gif|webp|bmp|ico|tiff?|avif|heic|[ot]tf|woff2?|mp[34]|wav|ogg|mov|webm|pdf|(?:doc|xls|ppt)x?|od[tsp])$/i;
const dataName = /\.(?:md|txt|json|csv|ya?ml|xml|svg|css|html|log|dat)$|(?:^|\/)(?:LICENSE|README|NOTICE)$/i;
const scriptName = /\.(?:sh|bash|py|[cm]?[jt]s|ps1|rb|pl)$/;
const shebang = /^#! ?\/(?:\S*\/)?(?:env +(?:-\S+ +)*)?([a-z-]+)/;

export function languageNamed(name: string): Language | undefined {
  return byName.get(name) ?? (programNamed(name)?.scripts ?? scriptKindOf(`.${name}`))?.[0];
}

/** The language of a file's `#!` line. */
export function shebangLanguage(text: string): Language | undefined {
  const program = shebang.exec(text.slice(0, 200))?.[1];
  return program === undefined ? undefined : (languageNamed(program) ?? 'other');
}

/** In lower case. A name without a dot, such as `Makefile`, is its own extension. */
export function extensionOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('.'), path.lastIndexOf('/')) + 1).toLowerCase();
}

/** Whether the name promises a picture, font, recording or document: something that nobody opens to look for code. */
export const promisesMedia = (path: string) => mediaName.test(path);

/** Whether the name promises prose or data. `hook.sh.txt` is frank about what it holds. */
export const promisesData = (path: string) => dataName.test(path) && !scriptName.test(path.replace(dataName, ''));

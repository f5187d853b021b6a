import type { TypedPlaces } from '../../grant/decision/act.ts';
import { hostOf } from '../../programs/hosts.ts';
import type { Context } from '../../settings/context.ts';
import { locate } from '../acts/locate.ts';

/** A quoted path, or a run of characters without a space, quote or bracket. */
const token = /(?<=["'`])(?:~|\.\.)?\/[^"'`\n]{1,256}(?=["'`])|[^\s"'`<>()[\]{}|,;=]+/g;
const closingPunctuation = /(?<![.:!?*])[.:!?*]+$/;
const outsidePath = /^((~|\.\.(\/\.\.)*)?\/[^/.*]|~\/\.\w|[a-z]:[\\/]\w)/i;
const dottedName = /^[\w-]+(\.[\w-]+)+$/;
const longestPrompt = 64 * 1024;
const mostPlaces = 100;

/** The hosts and the paths outside the working folder that a prompt names. Nothing else of it is kept. */
export function placesTypedIn(prompt: string, { cwd, home }: Context): TypedPlaces | undefined {
  const words = (prompt.slice(0, longestPrompt).match(token) ?? []).map((word) => word.replace(closingPunctuation, ''));
  const paths = words.filter((word) => outsidePath.test(word)).slice(0, mostPlaces);
  const hosts = words
    .flatMap((word) => hostOf(word) ?? [])
    .filter((host) => dottedName.test(host))
    .slice(0, mostPlaces);
  if (hosts.length + paths.length === 0) return undefined;
  return { hosts: [...new Set(hosts)], paths: [...new Set(paths.map((path) => locate(path, cwd, home).real))] };
}

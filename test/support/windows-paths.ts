// Tests spell every path with `/`. Windows opens those too, so only what it gives back has to be respelled.
import { portable } from '../../src/guard/acts/locate.ts';

export const isWindows = process.platform === 'win32';

/** From a drive, the home folder or a plain name on. A backslash before anything but a name, as in `\"`, is no separator. */
const windowsPath = /(?:\b[A-Z]:|~|(?<![\w\\])[\w.-]+)(?:\\(?![ux][\da-f]{2})[\w.@-]+)+/g;
const quotedForBackslash = new RegExp(`'(${windowsPath.source})'`, 'g');

export { portable };

/** A program's output, with the paths in it respelled. JSON stays JSON. */
export function withPortablePaths(output: string): string {
  if (!isWindows) return output;
  const respell = (text: string) => text.replace(quotedForBackslash, '$1').replace(windowsPath, portable);
  if (!/^[[{]\s*["[{]/.test(output)) return respell(output);
  return output.replace(/"(?:[^"\\\n]|\\.)*"/g, (quoted) => JSON.stringify(respell(JSON.parse(quoted))));
}

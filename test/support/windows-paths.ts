// Tests spell every path with `/`. Windows opens those too, so only what it gives back has to be respelled.

export const isWindows = process.platform === 'win32';

/** From a drive, the home folder or a plain name on. A backslash before anything but a name, as in `\"`, is no separator. */
const windowsPath = /(?:\b[A-Z]:|~|(?<![\w\\])[\w.-]+)(?:\\(?![ux][\da-f]{2})[\w.@-]+)+/g;

export const portable = (path: string) => (isWindows ? path.replaceAll('\\', '/') : path);

/** A program's output, with the paths in it respelled. JSON stays JSON. */
export function withPortablePaths(output: string): string {
  if (!isWindows) return output;
  const respell = (text: string) => text.replace(windowsPath, portable);
  if (!/^[[{]\s*["[{]/.test(output)) return respell(output);
  return output.replace(/"(?:[^"\\\n]|\\.)*"/g, (quoted) => JSON.stringify(respell(JSON.parse(quoted))));
}

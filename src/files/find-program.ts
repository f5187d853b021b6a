import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, extname, isAbsolute, join } from 'node:path';
import { unless } from '../error.ts';

type Variables = Record<string, string | undefined>;

/** Windows opens any other ending of PATHEXT, such as `.js`, with whichever program is registered for it. */
const startable = /^\.(com|exe|bat|cmd)$/i;

/**
 * A program on PATH, or at an absolute path. Relative folders on PATH are passed over, since they would lie in the
 * project. On Windows it may be a batch file, so start it through `startWords`.
 */
export function findProgram(env: Variables, name: string): string | undefined {
  const folders = (variableIn(env, 'PATH') ?? '')
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => isAbsolute(folder));
  const names = process.platform === 'win32' ? withEndings(env, name) : [name];
  return (isAbsolute(name) ? names : folders.flatMap((folder) => names.map((each) => join(folder, each)))).find(
    (path) =>
      unless(['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'EPERM'], () => {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      }),
  );
}

/** Windows ignores the case of a variable's name, and a copy of `process.env` no longer does. */
export function variableIn(env: Variables, name: string): string | undefined {
  if (process.platform !== 'win32') return env[name];
  return env[name] ?? env[Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name];
}

/** npm also leaves a file with no ending there, which only Git Bash can run. */
function withEndings(env: Variables, name: string): string[] {
  if (startable.test(extname(name))) return [name];
  const endings = (variableIn(env, 'PATHEXT') || '.com;.exe;.bat;.cmd').toLowerCase().split(';');
  return endings.filter((ending) => startable.test(ending)).map((ending) => name + ending);
}

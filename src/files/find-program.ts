import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { unless } from '../error.ts';

/** A program on PATH, or at an absolute path. Relative folders on PATH are passed over, since they would lie in the project. */
export function findProgram(env: Record<string, string | undefined>, name: string): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return (isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name))).find((path) =>
    unless(['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP'], () => {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile();
    }),
  );
}

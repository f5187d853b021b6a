import { childPath, parentPath } from '../tree/tree.ts';

/** The files at the top of an evaluation's results. */
export const resultNames = { json: 'results.json', junit: 'junit.xml', page: 'report.html' };

/** The folders among a skill's files that hold an earlier evaluation, and with it the expected answers. */
export function resultFoldersAmong(paths: readonly string[]): string[] {
  const all = new Set(paths);
  const isResults = (folder: string) =>
    folder !== '' && Object.values(resultNames).every((name) => all.has(childPath(folder, name)));
  return paths.flatMap((path) => (path.endsWith(`/${resultNames.json}`) ? parentPath(path) : [])).filter(isResults);
}

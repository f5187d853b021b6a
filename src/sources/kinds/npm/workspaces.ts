import { join, posix } from 'node:path';
import picomatch from 'picomatch/posix.js';
import { SkillmoatError } from '../../../error.ts';
import { readFolder, readText } from '../../../files/read.ts';
import { parseYaml } from '../../../skill/manifest/yaml.ts';
import { childPath } from '../../../skill/tree/tree.ts';
import { isRecord, isTextList } from '../../../text/record.ts';
import { readPackage, type Package } from './installed-package.ts';

/** The packages that a project's `workspaces` or its pnpm-workspace.yaml name. */
export function workspacesOf(project: Package): Package[] {
  const path = join(project.folder, 'pnpm-workspace.yaml');
  const text = readText(path);
  const pnpm = text === undefined ? { value: [] } : parseYaml(text);
  if (pnpm.error !== undefined)
    throw new SkillmoatError('invalid_settings', `${path}:${pnpm.line} is not valid YAML: ${pnpm.error}`);
  const patterns = [project.manifest.workspaces, pnpm.value]
    .map((value) => (isRecord(value) ? value.packages : value))
    .flatMap((value) => (isTextList(value) ? value : []));
  const plain = (pattern: string) => posix.normalize(pattern.replace(/^!/, '')).replace(/(?<=.)\/$/, '');
  const included = patterns.filter((pattern) => !pattern.startsWith('!')).map(plain);
  const ignore = patterns.filter((pattern) => pattern.startsWith('!')).map(plain);
  const depth = Math.max(0, ...included.map((pattern) => (pattern.includes('**') ? 12 : pattern.split('/').length)));
  const isWorkspace = picomatch(included, { ignore });

  return foldersBelow(project.folder, '', depth)
    .filter((folder) => isWorkspace(folder))
    .flatMap((folder) => readPackage(folder, join(project.folder, folder)) ?? [])
    .map((found) => (typeof found.manifest.name === 'string' ? { ...found, name: found.manifest.name } : found));
}

function foldersBelow(root: string, folder: string, depth: number): string[] {
  if (depth === 0) return [];
  return readFolder(join(root, folder))
    .filter((entry) => entry.isDirectory() && !['node_modules', '.git'].includes(entry.name))
    .map((entry) => childPath(folder, entry.name))
    .sort()
    .flatMap((child) => [child, ...foldersBelow(root, child, depth - 1)]);
}

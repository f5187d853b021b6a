import { parse } from 'jsonc-parser';
import { asText, mappingOf } from '../../text/record.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { scriptSteps } from './package-scripts.ts';
import type { ProjectFiles, TaskReader } from './task-reader.ts';

/** One package of a monorepo. A file that it does not have is empty. */
export interface WorkspacePackage {
  name: string;
  folder: string;
  /** From the workspace's root, which is `.`. */
  path: string;
  manifest: Record<string, unknown>;
  /** Nx's project.json. */
  project: Record<string, unknown>;
}

/** A task in one package. */
export type PackageTask = [member: WorkspacePackage, task: string];

const holdsNoPackage = /^(\.|(node_modules|dist|build|target|vendor|coverage)$)/;
/** A name or a path, perhaps with `*`. Other filters, such as `web...` or `[main]`, need a graph or git. */
const plainFilter = /^(?!.*\.\.)!?[\w@*./-]+$/;
const mostFolders = 1000;
const mostTasks = 1000;

/** The scripts that a package manager runs in several packages, as `pnpm -r` and `npm -w` do. */
export const readWorkspaceScripts: TaskReader = ({ names, packages }, from, files) => {
  const root = files.find(['pnpm-workspace.yaml', 'lerna.json', 'package-lock.json', 'yarn.lock'], from, true);
  const [, ...members] = packagesBelow(root?.folder ?? from, files);
  return selectPackages(members, packages).flatMap(({ manifest, folder }) => scriptSteps(manifest, names, folder));
};

/** The root, then the packages below it. They are found by their files, since reading pnpm's list of them takes longer. */
export function packagesBelow(root: string, files: ProjectFiles): [WorkspacePackage, ...WorkspacePackage[]] {
  const packageAt = (path: string): WorkspacePackage => {
    const folder = path === '.' ? root : `${root}/${path}`;
    const [manifest, project] = [settingsIn(folder, 'package.json', files), settingsIn(folder, 'project.json', files)];
    const name = asText(project.name ?? mappingOf(manifest.nx).name ?? manifest.name) || folder.split('/').at(-1)!;
    return { name, folder, path, manifest, project };
  };
  const found: [WorkspacePackage, ...WorkspacePackage[]] = [packageAt('.')];
  const open = [''];
  for (const parent of open)
    for (const name of files.foldersIn(`${root}/${parent}`)) {
      if (holdsNoPackage.test(name) || open.length + found.length > mostFolders) continue;
      const member = packageAt(parent + name);
      if (Object.keys({ ...member.manifest, ...member.project }).length > 0) found.push(member);
      else open.push(`${member.path}/`);
    }
  return found;
}

/** The packages that filters may select. One that is not understood selects them all. */
export function selectPackages(members: WorkspacePackage[], filters: string[] = []): WorkspacePackage[] {
  const fits = ({ name, path }: WorkspacePackage, filter: string) =>
    [name, name.replace(/^@[^/]*\//, ''), path].some((each) =>
      matchesWildcard(filter.replace(/^!?(\.\/)?|\/$/g, ''), each),
    );
  const wanted = filters.filter((filter) => !filter.startsWith('!'));
  const excluded = filters.filter((filter) => filter.startsWith('!') && plainFilter.test(filter));
  return members.filter(
    (member) =>
      (wanted.length === 0 || wanted.some((filter) => !plainFilter.test(filter) || fits(member, filter))) &&
      !excluded.some((filter) => fits(member, filter)),
  );
}

/** Some tasks and all that they need first, each once. */
export function withPrerequisites(first: PackageTask[], needs: (task: PackageTask) => PackageTask[]): PackageTask[] {
  const keyOf = ([{ path }, task]: PackageTask) => `${path}#${task}`;
  const all = new Map(first.map((task) => [keyOf(task), task]));
  for (const task of all.values())
    for (const needed of all.size < mostTasks ? needs(task) : []) all.set(keyOf(needed), needed);
  return [...all.values()];
}

/** The packages that one depends on. Without a package.json only its imports would tell, so that is all the others. */
export function dependenciesOf(member: WorkspacePackage, members: WorkspacePackage[]): WorkspacePackage[] {
  const { dependencies, devDependencies, name } = member.manifest;
  const named = { ...mappingOf(dependencies), ...mappingOf(devDependencies) };
  return members.filter((each) => each !== member && (!name || Object.hasOwn(named, asText(each.manifest.name))));
}

/** A JSON file that may have comments. */
export function settingsIn(folder: string, name: string, files: ProjectFiles): Record<string, unknown> {
  return mappingOf(parse(files.find([name], folder)?.text ?? '', [], { allowTrailingComma: true }));
}

import { asList, asText, mappingOf } from '../../text/record.ts';
import { scriptSteps } from './package-scripts.ts';
import type { ProjectFiles, TaskReader } from './task-reader.ts';
import {
  dependenciesOf,
  packagesBelow,
  selectPackages,
  settingsIn,
  withPrerequisites,
  type PackageTask,
  type WorkspacePackage,
} from './workspace.ts';

const fileNames = ['turbo.json', 'turbo.jsonc'];
/** How Turborepo names the root package. */
const rootName = '//';

/** Turborepo runs the script of each task's name in every selected package, after those that `dependsOn` names. */
export const readTurboTasks: TaskReader = ({ names, packages }, from, files) => {
  const nearest = files.find(fileNames, from, true);
  const isPackages = nearest && 'extends' in turboSettings(nearest.folder, files);
  const found = isPackages ? files.find(fileNames, `${nearest.folder}/..`, true) : nearest;
  if (!found) return [];
  const [root, ...below] = packagesBelow(found.folder, files);
  const shared = tasksIn(root.folder, files);
  const isMonorepo = root.manifest.workspaces ?? files.find(['pnpm-workspace.yaml'], root.folder);
  const members = isMonorepo ? below : [root];

  const named = (entry: string, otherwise: WorkspacePackage[]): PackageTask[] => {
    const [owner = '', task] = entry.split('#');
    if (task === undefined) return otherwise.map((member) => [member, entry]);
    return (owner === rootName ? [root] : selectPackages(members, [owner])).map((member) => [member, task]);
  };
  const needs = ([member, task]: PackageTask) => {
    const inherited = shared[`${member === root ? rootName : member.name}#${task}`] ?? shared[task];
    const settings = { ...mappingOf(inherited), ...mappingOf(tasksIn(member.folder, files)[task]) };
    return [...asList(settings.dependsOn), ...asList(settings.with)]
      .map(asText)
      .flatMap((entry) =>
        entry.startsWith('^') ? named(entry.slice(1), dependenciesOf(member, members)) : named(entry, [member]),
      );
  };

  // Started inside a package, it keeps to that one.
  const here = files.find(['package.json'], from, true)?.folder;
  const inside = packages ? undefined : members.find(({ folder }) => folder === here);
  const selected = inside ? [inside] : selectPackages(members, packages);
  const first = names.flatMap((name) =>
    named(name, `${rootName}#${name}` in shared && !inside ? [root, ...selected] : selected),
  );
  return withPrerequisites(first, needs).flatMap(([{ manifest, folder }, task]) =>
    scriptSteps(manifest, [task], folder),
  );
};

function tasksIn(folder: string, files: ProjectFiles): Record<string, unknown> {
  const { tasks, pipeline } = turboSettings(folder, files);
  return mappingOf(tasks ?? pipeline);
}

function turboSettings(folder: string, files: ProjectFiles): Record<string, unknown> {
  return Object.assign({}, ...fileNames.map((name) => settingsIn(folder, name, files))) as Record<string, unknown>;
}

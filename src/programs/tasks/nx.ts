import { asList, asText, mappingOf, stringOf } from '../../text/record.ts';
import { pathFrom } from '../shell/word.ts';
import { scriptSteps } from './package-scripts.ts';
import type { TaskReader, TaskStep } from './task-reader.ts';
import {
  dependenciesOf,
  packagesBelow,
  selectPackages,
  settingsIn,
  withPrerequisites,
  type PackageTask,
  type WorkspacePackage,
} from './workspace.ts';

const severalProjects = /^(run-many|affected)$/;
const runsCommands = /:run-(commands|script)$/;

/** An Nx target is a package's script, commands in its settings, or a plugin's executor. */
export const readNxTargets: TaskReader = ({ names, packages }, from, files) => {
  const root = files.find(['nx.json'], from, true)?.folder;
  if (root === undefined) return [];
  const members = packagesBelow(root, files);
  const defaults = mappingOf(settingsIn(root, 'nx.json', files).targetDefaults);
  const ownSettings = ([{ manifest, project }, target]: PackageTask) =>
    [mappingOf(manifest.nx), project].map(({ targets }) => mappingOf(targets)[target]).filter(Boolean);
  const exists = (task: PackageTask) => ownSettings(task).length > 0 || task[1] in mappingOf(task[0].manifest.scripts);
  const settingsOf = (task: PackageTask) => {
    const layers = [defaults[task[1]], ...ownSettings(task)].map(mappingOf);
    return { ...merged(layers), options: merged(layers.map(({ options }) => options)) } as Record<string, unknown>;
  };
  const tasksOf = (selected: WorkspacePackage[], target: string) =>
    selected.map((member): PackageTask => [member, target]).filter(exists);

  /** `web:ship`, or `web:ship:production` with a configuration. A target's own name may hold colons too. */
  const qualified = (entry: string) => {
    const [project = '', ...parts] = entry.split(':');
    const targets = [parts, parts.slice(0, -1)].map((each) => each.join(':'));
    return targets.flatMap((target) => tasksOf(selectPackages(members, [project]), target)).slice(0, 1);
  };
  const needs = (task: PackageTask) =>
    asList(settingsOf(task).dependsOn).flatMap((entry) => {
      const { target = entry, projects = 'self', dependencies } = mappingOf(entry);
      const name = asText(target).replace(/^\^/, '');
      if (name !== target || dependencies || projects === 'dependencies')
        return tasksOf(dependenciesOf(task[0], members), name);
      if (projects !== 'self') return tasksOf(selectPackages(members, [projects].flat().map(asText)), name);
      return [...tasksOf([task[0]], name), ...qualified(name)];
    });

  const [action = '', ...rest] = names;
  const here = files.find(['project.json', 'package.json'], from, true)?.folder;
  const single = (target: string, filters: string[]) => [
    ...qualified(target),
    ...tasksOf(
      filters.length > 0 ? selectPackages(members, filters) : members.filter(({ folder }) => folder === here),
      target,
    ),
  ];
  // In `-t a b -p x y`, a word that follows an option's first value may be of either list.
  const first = severalProjects.test(action)
    ? rest.flatMap((target) => tasksOf(selectPackages(members, packages && [...packages, ...rest]), target))
    : action === 'run'
      ? single(rest[0] ?? '', packages ?? [])
      : single(action, packages ?? rest.slice(0, 1));
  return withPrerequisites(first, needs).flatMap((task) => stepsOf(task, settingsOf(task), root));
};

/** Which configuration applies is not followed, so each of them counts. */
function stepsOf([member, target]: PackageTask, settings: Record<string, unknown>, root: string): TaskStep[] {
  const { executor, command, options, configurations } = settings;
  if (typeof executor === 'string' && !runsCommands.test(executor)) return [{ plugin: executor }];
  if (!executor && !command) return scriptSteps(member.manifest, [target], member.folder);
  const filled = (text: string) => text.replaceAll('{projectRoot}', member.path).replaceAll('{workspaceRoot}', '.');
  return [{}, ...Object.values(mappingOf(configurations))].flatMap((configuration) => {
    const chosen = merged([{ command }, options, configuration]);
    const folder = pathFrom(root, filled(asText(chosen.cwd)) || '.');
    const lines = [chosen.command, ...asList(chosen.commands)].flatMap(
      (each) => stringOf(each) ?? stringOf(mappingOf(each).command) ?? [],
    );
    return [
      ...lines.map((line) => ({ line: filled(line), folder })),
      ...scriptSteps(member.manifest, [asText(chosen.script)], member.folder),
    ];
  });
}

function merged(layers: unknown[]): Record<string, unknown> {
  return Object.fromEntries(layers.flatMap((layer) => Object.entries(mappingOf(layer))));
}

import { dirname, join } from 'node:path';
import { addServerCommand, configuredServers } from '../../../agents/mcp-servers.ts';
import { shortPath } from '../../../files/short-path.ts';
import { dynamic } from '../../../grant/capability.ts';
import type { Context } from '../../../settings/context.ts';
import { findProjectRoot } from '../../../settings/project-root.ts';
import type { Bundle } from '../../../skill/bundle.ts';
import { findPrerequisites, type Use } from '../../../skill/prerequisites/find-prerequisites.ts';
import type { Prerequisite } from '../../../skill/prerequisites/prerequisite.ts';
import { groupBy } from '../../../text/order.ts';
import { shellWord } from '../../../text/wording.ts';
import { environmentsIn, hasNpmPackage, pythonPackagesIn, pythonPath } from './packages.ts';
import { hasProgram, isRemarkable, programCommand } from './programs.ts';

export interface CheckedPrerequisite extends Pick<Prerequisite, 'kind' | 'name' | 'file'> {
  missing: boolean;
  /** The command that gets a missing one, where that is known. */
  command?: string;
}

/** `folder` tells where the skill is, or will be, installed. */
export type PrerequisiteChecker = (
  bundle: Bundle,
  uses: readonly Use[],
  folder: () => string,
) => Promise<CheckedPrerequisite[]>;

/**
 * Tells which of a skill's prerequisites this machine lacks. It looks at each part of the machine once, and only if asked.
 * Python is slow to start, so if one of the `expected` skills needs it, it is asked while they are scanned.
 */
export function prerequisiteChecker(context: Context, expected: readonly Bundle[] = []): PrerequisiteChecker {
  const { env } = context;
  let inPython: Promise<ReturnType<typeof pythonPackagesIn>> | undefined;
  let servers: Set<string> | undefined;
  const askPython = () => (inPython ??= pythonPath(context).then(pythonPackagesIn));
  // A failure is raised where the answer is awaited.
  if (expected.some(needsPythonPackages)) void Promise.allSettled([askPython()]);

  const isHere = async (wanted: Prerequisite, folder: string): Promise<boolean> => {
    const { kind, name, file } = wanted;
    const near = [folder, dirname(join(folder, file))];
    if (kind === 'program') return hasProgram(env, name);
    if (kind === 'variable') return Boolean(env[name]);
    if (kind === 'npm') return hasNpmPackage(context, name, near[1]!);
    if (kind === 'mcp') return (servers ??= configuredServers(context, findProjectRoot(context))).has(name);
    return (await askPython())(wanted) || pythonPackagesIn(near.flatMap(environmentsIn))(wanted);
  };

  const commandFor = ({ kind, name, file, manifest, url }: Prerequisite, folder: string): string | undefined => {
    const place = (path: string) => shellWord(shortPath(context, join(folder, path))).replace(/^'~\//, "~/'");
    if (kind === 'program') return programCommand(env, name);
    if (kind === 'variable') return `export ${name}=...`;
    if (kind === 'mcp') return addServerCommand(name, url);
    if (kind === 'python') return `python3 -m pip install ${manifest ? `-r ${place(manifest)}` : name}`;
    if (manifest) return `npm install --prefix ${place(dirname(manifest))}`;
    // A script finds a package in the project above it, but not a global one.
    return `npm install ${file.endsWith('.md') ? '-g ' : ''}${name}`;
  };

  return (bundle, uses, folder) =>
    Promise.all(
      notablePrerequisites(bundle, uses).map(async (wanted) => {
        const { kind, name, file } = wanted;
        const missing = !(await isHere(wanted, folder()));
        return { kind, name, file, missing, command: missing ? commandFor(wanted, folder()) : undefined };
      }),
    );
}

/** Without the programs that every machine has, and those that are chosen at run time. */
export function notablePrerequisites(bundle: Bundle, uses: readonly Use[]): Prerequisite[] {
  return findPrerequisites(bundle, uses).filter(
    ({ kind, name }) => kind !== 'program' || (name !== dynamic && isRemarkable(name)),
  );
}

function needsPythonPackages(bundle: Bundle): boolean {
  const hasScript = bundle.files.some(({ path }) => path.endsWith('.py'));
  return hasScript && findPrerequisites(bundle, []).some(({ kind }) => kind === 'python');
}

const takesMany = /^(.* install(?: -g)?) ([^\s-]\S*)$/;

/** The commands that get what is missing, with one for all the packages of a manager. */
export function commandsFor(prerequisites: readonly CheckedPrerequisite[]): string[] {
  const commands = new Set(prerequisites.flatMap(({ command }) => command ?? []));
  return Array.from(
    groupBy(commands, (command) => takesMany.exec(command)?.[1] ?? command),
    ([start, group]) => [start, ...group.flatMap((command) => takesMany.exec(command)?.[2] ?? [])].join(' '),
  );
}

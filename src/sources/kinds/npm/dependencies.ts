import { SkillmoatError, unless } from '../../../error.ts';
import type { Context } from '../../../settings/context.ts';
import { isRecord, isTextList } from '../../../text/record.ts';
import type { GitSource, OpenSource, Origin } from '../../source.ts';
import { gitRepository } from '../git.ts';
import { findInstalled, openInstalled, readPackage, type Package } from './installed-package.ts';
import { workspacesOf } from './workspaces.ts';

/** Somewhere that a project gets skills from through npm. */
export interface Supply<From> {
  from: From;
  /** How many packages lie between it and the project. */
  depth: number;
  /** The package whose `skills` field asks for it. */
  via?: string;
  /** The skills asked for; none stands for all. */
  skills: string[];
}

export interface Supplies {
  packages: Supply<Package>[];
  remotes: Supply<GitSource>[];
  /** Dependencies that are declared but not on disk. */
  missing: string[];
}

const groups = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

/** A project's direct dependencies, and what its `skills` field and theirs ask for, nearest first. */
export function findSupplies(context: Context, root: string, recursive: boolean): Supplies {
  const project = readPackage('.', root);
  if (!project) throw new SkillmoatError('no_package', `there is no package.json in ${root}`);
  const supplies: Supplies = { packages: [], remotes: [], missing: [] };
  const declarers: { from: Package; depth: number }[] = [];

  for (const owner of [project, ...(recursive ? workspacesOf(project) : [])]) {
    const depth = owner === project ? 0 : 1;
    declarers.push({ from: owner, depth });
    for (const name of new Set(groups.flatMap((group) => Object.keys(owner.manifest[group] ?? {})))) {
      const from = findInstalled(owner.folder, name);
      if (from) {
        supplies.packages.push({ from, depth, skills: [] });
        declarers.push({ from, depth: depth + 1 });
      } else supplies.missing.push(name);
    }
  }

  const visited = new Set<string>();
  for (const { from: declarer, depth } of declarers) {
    if (visited.has(declarer.folder)) continue;
    visited.add(declarer.folder);
    const via = declarer.name;
    // The project's own mistakes stop it. A dependency's are not the user's to mend.
    const complain = (problem: string) => {
      if (declarer === project) throw new SkillmoatError('invalid_skills_field', `"skills" in package.json ${problem}`);
      context.warn(`"skills" in the package.json of ${via} ${problem}`);
    };
    const field = declarer.manifest.skills ?? [];
    if (!Array.isArray(field) && declarer === project) complain('must be a list');
    for (const item of Array.isArray(field) ? (field as unknown[]) : []) {
      const request = parseRequest(context, item);
      if (typeof request === 'string') complain(`has ${JSON.stringify(item)}, which ${request}`);
      else if (typeof request.from !== 'string') supplies.remotes.push({ ...request, from: request.from, depth, via });
      else {
        const from = findInstalled(declarer.folder, request.from);
        if (!from) complain(`names npm:${request.from}, which is not installed`);
        else {
          supplies.packages.push({ ...request, from, depth, via });
          declarers.push({ from, depth: depth + 1 });
        }
      }
    }
  }
  return supplies;
}

/** The installed package that a lock entry of `sync` came from. */
export function openLockedPackage(context: Context, root: string, origin: Origin): OpenSource {
  return openInstalled(context, findLockedPackage(context, root, origin), origin.via);
}

function findLockedPackage(context: Context, root: string, { source, version }: Origin): Package {
  const direct = findInstalled(root, source);
  if (direct && direct.manifest.version === version) return direct;
  const { packages = [] } = unless(['no_package'], () => findSupplies({ ...context, warn() {} }, root, true)) ?? {};
  const named = packages.map(({ from }) => from).filter(({ name }) => name === source);
  const found = named.find(({ manifest }) => manifest.version === version) ?? named[0] ?? direct;
  if (found) return found;
  throw new SkillmoatError('source_unreachable', `the package ${source} is not in node_modules`, {
    hint: "install the project's packages first, or run `skillmoat sync` if it no longer uses this one",
  });
}

/** One item of a `skills` field, with a package's name or a git source, or what is wrong with it. */
function parseRequest(context: Context, item: unknown): { from: string | GitSource; skills: string[] } | string {
  const { source, skills = [], ref } = isRecord(item) ? item : ({ source: item } as Record<string, unknown>);
  if (typeof source !== 'string' || !isTextList(skills) || (ref !== undefined && typeof ref !== 'string'))
    return 'is neither a source nor {source, skills, ref}';
  if (source.startsWith('npm:')) return ref ? 'cannot take a ref' : { from: source.slice('npm:'.length), skills };
  const parsed = unless(['usage'], () => gitRepository.parse(source.trim(), context));
  if (!parsed) return 'is neither npm:PACKAGE nor a git source';
  if (ref && (parsed.ref || parsed.refAndPath)) return 'has two refs';
  const { skill, skillOrTag, ...plain } = parsed;
  const named = skill ?? skillOrTag;
  return { from: { ...plain, ref: ref ?? plain.ref }, skills: named ? [...skills, named] : skills };
}

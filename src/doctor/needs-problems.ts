import { readWithout } from '../author/read-draft.ts';
import type { CatalogSkill } from '../catalog/catalog.ts';
import { namesOf } from '../catalog/model.ts';
import { hasCode } from '../error.ts';
import { isInside } from '../files/read.ts';
import { shortPath } from '../files/short-path.ts';
import {
  commandsFor,
  prerequisiteChecker,
  type CheckedPrerequisite,
} from '../install/needs/machine/check-prerequisites.ts';
import { absentSkills, unmetInCopy } from '../install/needs/unmet-in-copy.ts';
import { eachNeedOnce } from '../install/needs/unmet-in-source.ts';
import { packageFoldersIn } from '../project/installed-packages.ts';
import { installedPlugins } from '../project/installed-plugins.ts';
import { typedSource, type LockEntry, type PinnedEntry } from '../project/lock-entry.ts';
import type { Scope } from '../project/scope.ts';
import { scopedCommand } from '../project/scoped-command.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { earlierReport } from '../sources/report-cache.ts';
import { groupBy } from '../text/order.ts';
import { oneLine } from '../text/printable.ts';
import { listSome } from '../text/wording.ts';
import { Pins } from '../trust/pins.ts';
import { leftBehindCheck } from './left-behind.ts';
import type { Problem } from './problem.ts';

/** What the skills that load here point at or rely on, and do not have. */
export async function needsProblems(context: Context, loaded: readonly CatalogSkill[]): Promise<Problem[]> {
  const [problems, check, pins] = [[] as Problem[], prerequisiteChecker(context), new Pins(context)];
  // A plugin's skill is also named without its plugin.
  const names = new Set(loaded.flatMap(namesOf).flatMap((name) => [name, name.replace(/^.*:/, '')]));
  const hasSkill = (name: string) => names.has(name);
  const leftBehind = leftBehindCheck(context, pins, hasSkill);
  const own = loaded.filter(({ origin }) => origin !== 'system' && origin !== 'bundled');
  const noteMissing = async (name: string, path: string, bundle: Bundle, entry: PinnedEntry | undefined) => {
    const uses = earlierReport(context, bundle)?.capabilities ?? entry?.grant.commands?.map(asUse) ?? [];
    const missing = (await check(bundle, uses, () => path)).filter((each) => each.missing);
    if (missing.length === 0) return;
    const message = oneLine(`${name} needs what is missing here: ${listSome(missing.map((each) => each.name))}`);
    const fix = oneLine(wayToGet(missing, shortPath(context, path)), 2000);
    problems.push({ code: 'missing-prerequisite', level: 'note', path, message, fix });
  };
  const plugins = installedPlugins(context);
  for (const { name, path } of plugins) {
    const bundle = await readOwnFiles(path);
    if (bundle) await noteMissing(name, path, bundle, pins.at(path, name)?.pin?.entry);
  }
  for (const [skill] of groupBy(own, ({ realPath }) => realPath).values()) {
    const { name, path, plugin } = skill;
    const bundle = !plugins.some((each) => isInside(each.path, path)) && (await readOwnFiles(path));
    if (!bundle) continue;
    const { entry, scope } = pins.at(path, name)?.pin ?? {};
    await noteMissing(name, path, bundle, entry);

    const absent = [...(entry?.needs ?? []), ...(entry?.missingNeeds ?? [])].filter((needed) => !names.has(needed));
    const said = [
      ...absent.map((needed) => `it needs the skill ${needed}`),
      ...(plugin
        ? []
        : [...unmetInCopy(path, bundle), ...(await leftBehind(skill, bundle)), ...absentSkills(bundle, hasSkill)]),
    ];
    const unmet = eachNeedOnce(said);
    if (unmet.length === 0) continue;
    const caveat =
      entry?.sourceType === 'team' && absent.length > 0
        ? ' # it says why, if your team has no approved version of what is needed'
        : unmet.length > absent.length
          ? ' # if the source lacks it too, edit the skill and run `skillmoat patch`'
          : '';
    // A team's skill brings no files, so its links need a copy in its own scope, whatever another scope has.
    const elsewhere = entry?.sourceType === 'team' ? (entry.missingNeeds ?? []).filter(hasSkill) : [];
    const kind = scope?.kind ?? 'project';
    const fix = entry
      ? oneLine(
          elsewhere.map((needed) => scopedCommand(kind, 'add', `team:${needed}`)).join(' && ') ||
            addingAgain(name, entry, kind) + caveat,
        )
      : 'add the skills that it needs, and move the files that it needs into its folder';
    problems.push({
      code: 'unmet-need',
      level: 'warning',
      path,
      message: oneLine(`${name}: ${listSome(unmet, 3)}`, 600),
      fix,
    });
  }
  return problems;
}

function addingAgain(name: string, entry: LockEntry, kind: Scope['kind']): string {
  if (entry.sourceType === 'node_modules') return 'skillmoat sync';
  const skill = entry.originalName ? [entry.originalName, '--as', name] : [name];
  return scopedCommand(kind, 'add', typedSource(entry), '--skill', ...skill);
}

/** The commands that are known and, as a comment after them, where the skill calls for each of the rest. */
function wayToGet(missing: readonly CheckedPrerequisite[], folder: string): string {
  const rest = missing.flatMap(({ name, file, command }) => (command ? [] : `${name} (${file})`));
  const byHand = rest.length > 0 ? [`put on PATH what ${folder} runs: ${listSome(rest, 8)}`] : [];
  return [commandsFor(missing).join('; '), ...byHand].filter(Boolean).join(' # and ');
}

/** A grant stands in for a scan that is no longer in the cache. */
function asUse(value: string) {
  return { kind: 'command', value, file: 'SKILL.md' };
}

async function readOwnFiles(folder: string): Promise<Bundle | undefined> {
  try {
    const packages = packageFoldersIn(folder);
    return await readWithout(folder, ({ path }) => packages.includes(path));
  } catch (error) {
    if (hasCode(error, 'too_large', 'unsafe_path', 'EACCES', 'ENOENT')) return undefined;
    throw error;
  }
}

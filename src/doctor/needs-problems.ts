import { readWithout } from '../author/read-draft.ts';
import type { CatalogSkill } from '../catalog/catalog.ts';
import { hasCode } from '../error.ts';
import { commandsFor, prerequisiteChecker } from '../install/needs/machine/check-prerequisites.ts';
import { unmetInCopy } from '../install/needs/unmet-in-copy.ts';
import { packageFoldersIn } from '../project/installed-packages.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { earlierReport } from '../sources/report-cache.ts';
import { groupBy } from '../text/order.ts';
import { oneLine } from '../text/printable.ts';
import { listSome, shellWord } from '../text/wording.ts';
import { Pins } from '../trust/pins.ts';
import type { Problem } from './problem.ts';

/** What the skills that load here point at or rely on, and do not have. */
export async function needsProblems(context: Context, loaded: readonly CatalogSkill[]): Promise<Problem[]> {
  const [problems, check, pins] = [[] as Problem[], prerequisiteChecker(context), new Pins(context)];
  const names = new Set(loaded.map(({ name }) => name));
  const own = loaded.filter(({ origin }) => origin !== 'system' && origin !== 'bundled');
  for (const [{ name, path, plugin }] of groupBy(own, ({ realPath }) => realPath).values()) {
    const bundle = await readOwnFiles(path);
    if (!bundle) continue;
    const { entry, scope } = pins.at(path, name)?.pin ?? {};
    const report = earlierReport(context, bundle);
    const uses = report?.capabilities ?? entry?.grant.commands?.map(asUse) ?? [];
    const missing = (await check(bundle, uses, () => path)).filter((each) => each.missing);
    if (missing.length > 0) {
      const message = oneLine(`${name} needs what is missing here: ${listSome(missing.map((each) => each.name))}`);
      const fix = oneLine(commandsFor(missing).join('; '), 2000) || 'install what is missing';
      problems.push({ code: 'missing-prerequisite', level: 'note', path, message, fix });
    }

    const absent = (entry?.needs ?? []).filter((needed) => !names.has(needed));
    const unmet = [
      ...absent.map((needed) => `it needs the skill ${needed}`),
      ...(plugin ? [] : unmetInCopy(path, bundle)),
    ];
    if (unmet.length === 0) continue;
    const again = entry && `skillmoat add ${shellWord(entry.source)} --skill ${shellWord(entry.originalName ?? name)}`;
    const fix = again
      ? oneLine(`${again}${scope?.kind === 'global' ? ' -g' : ''}`)
      : 'put what it points at in its place';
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

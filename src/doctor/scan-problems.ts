import type { CatalogSkill } from '../catalog/catalog.ts';
import { hasCode, messageOf, unless } from '../error.ts';
import { shortPath } from '../files/short-path.ts';
import { rankOf } from '../grant/level.ts';
import { readReceipts } from '../install/transaction/receipts.ts';
import { judge } from '../policy/apply-policy.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { readFolderBundle } from '../skill/tree/read-bundle.ts';
import { cachedReport, earlierReport } from '../sources/report-cache.ts';
import { groupBy } from '../text/order.ts';
import { count, listSome } from '../text/wording.ts';
import { readApproval } from '../trust/approvals.ts';
import { Pins } from '../trust/pins.ts';
import { refusalFinder } from '../trust/refusals-here.ts';
import { pathWord, type Problem } from './problem.ts';

/** Skills that load although no install on this machine reviewed them: those never scanned, and what a scan found. */
export async function scanProblems(context: Context, loaded: CatalogSkill[]): Promise<Problem[]> {
  const policy = await loadPolicy(context, findProjectRoot(context));
  const problems = await refusedOutsideLocks(context, loaded);
  const unscanned: CatalogSkill[] = [];

  for (const skill of unreviewed(context, loaded)) {
    const { path } = skill;
    context.progress(`Checking ${skill.name}`);
    const found = (level: Problem['level'], what: string) =>
      problems.push({
        code: 'findings',
        level,
        path,
        message: `${shortPath(context, path)} ${what}`,
        fix: `skillmoat scan ${pathWord(context, path)}`,
      });
    try {
      const report = earlierReport(context, await readSkill(skill));
      if (!report) {
        unscanned.push(skill);
        continue;
      }
      const { verdict, findings, digest } = judge(report, policy);
      if (rankOf(verdict) <= rankOf(readApproval(context, digest).verdict)) continue;
      const rules = new Set(findings.filter(({ level }) => level === verdict).map(({ rule }) => rule));
      found(verdict === 'block' ? 'error' : 'warning', `has the verdict ${verdict}: ${listSome([...rules], 3)}`);
    } catch (error) {
      if (!hasCode(error, 'too_large', 'unsafe_path', 'EACCES', 'ENOENT')) throw error;
      found('warning', `cannot be scanned: ${messageOf(error)}`);
    }
  }
  if (unscanned.length === 0) return problems;

  const repair = async () => {
    for (const skill of unscanned) {
      context.progress(`Scanning ${skill.name}`);
      await cachedReport(context, await readSkill(skill));
    }
  };
  const message = `${count(unscanned.length, 'unscanned skill')}: ${listSome(
    unscanned.map(({ name }) => name),
    5,
  )}`;
  return [...problems, { code: 'unscanned', level: 'warning', message, fix: 'skillmoat scan', repair }];
}

/** Those of the locks are reported with them. */
async function refusedOutsideLocks(context: Context, loaded: CatalogSkill[]): Promise<Problem[]> {
  const refusalsAt = await refusalFinder(context);
  if (!refusalsAt) return [];
  const [pins, problems] = [new Pins(context), [] as Problem[]];
  for (const [{ path, name }] of groupBy(loaded, ({ realPath }) => realPath).values()) {
    const { pin, unpinned } = pins.identify(path, name);
    const fix = `take ${pathWord(context, path)} out of the agent's folders, or ask whoever keeps that policy`;
    for (const { reason } of pin || unpinned ? [] : await refusalsAt(path, name))
      problems.push({ code: 'refused', level: 'error', path, message: `${name}: ${reason}`, fix });
  }
  return problems;
}

/** A lock that came with a clone proves no review, so a pin counts only with this machine's receipt for it. */
function unreviewed(context: Context, loaded: CatalogSkill[]): CatalogSkill[] {
  const pins = new Pins(context);
  const receipts = new Map<Scope, ReturnType<typeof readReceipts>>();
  const wasInstalled = ({ path, name }: CatalogSkill) => {
    const found = unless(['invalid_lock'], () => pins.identify(path, name));
    const known = found?.outer ?? found;
    const scope = known?.pin?.scope;
    return scope && (receipts.get(scope) ?? receipts.set(scope, readReceipts(scope)).get(scope)!).has(known.name);
  };
  return [...groupBy(loaded, ({ realPath }) => realPath).values()]
    .map(([skill]) => skill)
    .filter((skill) => skill.origin !== 'system' && skill.origin !== 'bundled' && !wasInstalled(skill));
}

const readSkill = ({ path }: CatalogSkill) => readFolderBundle(path, { skipLitter: true });

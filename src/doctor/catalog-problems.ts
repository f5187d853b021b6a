import { basename, dirname, join } from 'node:path';
import { agentById } from '../agents/agents.ts';
import { entriesOf, whyUnread } from '../agents/candidates.ts';
import { isHooked } from '../agents/folders.ts';
import { findAdapter } from '../agents/registry.ts';
import { shadowsAccount } from '../catalog/account-skills.ts';
import { hooksWithoutEffect } from '../catalog/bridged.ts';
import type { Catalog, CatalogSkill } from '../catalog/catalog.ts';
import { shortPath } from '../files/short-path.ts';
import { scopedCommand } from '../project/scoped-command.ts';
import type { Context } from '../settings/context.ts';
import { isManifestName, manifestName } from '../skill/manifest/manifest.ts';
import { groupBy, uniqueBy } from '../text/order.ts';
import { count, listSome, shellWord } from '../text/wording.ts';
import { Pins } from '../trust/pins.ts';
import { isBridgeOff, linkingFix } from './bridge-problems.ts';
import { pathWord, type Problem } from './problem.ts';
import { similarDescriptions } from './similar-descriptions.ts';

/** What the agents reject, shadow or misread. A fault that several agents share is one problem. */
export function catalogProblems(context: Context, catalogs: Catalog[]): Problem[] {
  const nameOf = ({ agent }: Catalog) => (agent ? agentById(agent)!.name : 'Skillmoat');
  const pins = new Pins(context);
  const found = catalogs.flatMap((catalog) =>
    problemsOf(context, pins, catalog).map((problem) => ({ problem, catalog })),
  );
  return [...groupBy(found, ({ problem }) => `${problem.code} ${problem.message}`).values()].map((same) => {
    const who = listSome([...new Set(same.map(({ catalog }) => nameOf(catalog)))], 3);
    return { ...same[0].problem, message: `${same[0].problem.message} (${who})` };
  });
}

function problemsOf(context: Context, pins: Pins, { agent, skills, excluded, tokens, budget }: Catalog): Problem[] {
  const short = (path: string) => shortPath(context, path);
  const problems: Problem[] = [];
  const winners = new Map(
    [...skills, ...excluded].flatMap((skill) => skill.shadows.map((path) => [path, skill] as const)),
  );
  const shadowed = new Set<string>();
  for (const skill of excluded) {
    const { path, status, reason, sameAsWinner } = skill;
    if (status === 'rejected' && reason !== whyUnread.brokenLink)
      problems.push({
        code: 'rejected',
        level: 'error',
        path,
        message: `${short(path)} does not load: ${reason}`,
        fix: mending(context, skill),
      });
    if (skill.builtIn && skill.origin !== 'bundled') {
      const message = `${short(path)} is shadowed: ${reason}`;
      problems.push({ code: 'shadowed', level: 'warning', path, message, fix: linkingFix(context, skill) });
    }
    const winner = status === 'shadowed' && !sameAsWinner && winners.get(path);
    // The bridge finds by its own path a skill that Claude Code finds through a link.
    // That a project's skill takes the place of the account's is as it should be.
    const isMeant =
      skill.origin === 'bundled' ||
      (winner && isPluginAndCopy(pins, [winner, skill])) ||
      (skill.fromAccount && winner && winner.origin === 'project');
    if (winner && !isMeant && !shadowed.has(skill.realPath)) {
      shadowed.add(skill.realPath);
      const message = `${short(path)} is shadowed by ${short(winner.path)}`;
      problems.push({
        code: 'shadowed',
        level: 'warning',
        path,
        message,
        fix: unshadowing(context, pins, winner, skill),
      });
    }
  }
  for (const skill of skills) {
    for (const warning of skill.warnings) {
      if (warning === skill.clash) continue;
      const [code, fix] = skill.bridged
        ? ['bridged-hooks', linkingFix(context, skill)]
        : ['misread', mending(context, skill)];
      problems.push({
        code,
        level: 'warning',
        path: skill.path,
        message: `${short(skill.path)}: ${warning}`,
        fix,
      });
    }
  }
  for (const group of groupBy(
    skills.filter(({ clash }) => clash),
    ({ name }) => name,
  ).values())
    problems.push(...clashProblems(context, pins, agent, group));

  const offered = skills.filter(
    ({ modelInvocable, origin }) => modelInvocable && !['system', 'bundled'].includes(origin),
  );
  const switchable = (group: CatalogSkill[]) => group.filter(({ origin }) => origin === 'project' || origin === 'user');
  const disable = (group: CatalogSkill[]) =>
    group.length > 0
      ? `skillmoat disable ${group.map(({ name }) => shellWord(name)).join(' ')}`
      : 'switch off a plugin that you do not use';
  for (const group of similarDescriptions(uniqueBy(offered, ({ name }) => name))) {
    const message = `${listSome(group.map(({ name }) => name).sort(), 4)} have nearly the same description, so the model may pick the wrong one`;
    problems.push({ code: 'similar-descriptions', level: 'note', message, fix: disable(switchable(group).slice(-1)) });
  }
  if (budget !== undefined && tokens > budget) {
    const costliest = switchable(offered)
      .toSorted((a, b) => b.tokens.listing - a.tokens.listing)
      .slice(0, 3);
    const message = `the list of skills takes about ${count(tokens, 'token')}, ${count(tokens - budget, 'token')} over the budget, so some of it is cut`;
    problems.push({ code: 'over-budget', level: 'warning', message, fix: `${disable(costliest)} -a ${agent}` });
  }
  return problems;
}

/** Skills of one name, all of which the agent lists, are one problem. */
function clashProblems(
  context: Context,
  pins: Pins,
  agent: string | undefined,
  group: [CatalogSkill, ...CatalogSkill[]],
): Problem[] {
  // Neither of these should go, and the guard makes the choice.
  const isForGuard =
    group.some(({ fromAccount }) => fromAccount) ||
    (findAdapter(agent)?.hook.clashLoadsNone && isLockedInBothScopes(pins, group));
  if ((isForGuard && isGuarded(context, agent)) || isPluginAndCopy(pins, group)) return [];
  const own = group.filter(({ origin }) => origin !== 'system');
  const [first = group[0], ...others] = own;
  const fix = isForGuard
    ? `skillmoat guard on --agent ${agent} --trust`
    : settling(context, pins, others.at(-1) ?? first, group);
  const message = `${listSome(own.map(({ path }) => shortPath(context, path)))}: ${first.clash}`;
  return own.length > 0 ? [{ code: 'name-clash', level: 'warning', path: first.path, message, fix }] : [];
}

/** `remove` takes every copy of a name in its scope, so it cannot choose between two that are there. */
function settling(context: Context, pins: Pins, leaving: CatalogSkill, group: readonly CatalogSkill[]): string {
  if (isLockedInBothScopes(pins, group))
    return `${scopedCommand('project', 'update', leaving.name)} && ${scopedCommand('global', 'update', leaving.name)} # each scope locks a version of it`;
  const hasTwin = group.some((other) => other !== leaving && other.origin === leaving.origin);
  const isOwn = leaving.origin === 'project' || leaving.origin === 'user';
  if (!hasTwin || !isOwn) return removal(leaving);
  const scopes = group.map(({ path, name }) => pins.at(path, name)?.pin?.scope);
  const scope = scopes[group.indexOf(leaving)];
  return scope?.kind === 'project' && scopes.every((other) => other)
    ? `cd ${pathWord(context, scope.root)} && ${removal(leaving)}`
    : `rename or delete ${pathWord(context, leaving.path)}`;
}

/** Whether these are one skill of one source, in the project's lock and the user's. Skills of either scope may need it. */
function isLockedInBothScopes(pins: Pins, group: readonly CatalogSkill[]): boolean {
  const [one, other, third] = group.map(({ path, name }) => pins.at(path, name)?.pin);
  if (!one || !other || third || one.scope.kind === other.scope.kind) return false;
  return one.entry.source === other.entry.source && one.entry.skillPath === other.entry.skillPath;
}

/** An agent that also looks through Claude Code's folder finds the skill of a plugin beside the copy that `add --plugin` gave it. */
function isPluginAndCopy(pins: Pins, group: readonly CatalogSkill[]): boolean {
  const known = group.map(({ path, name }) => pins.identify(path, name));
  const plugin = known.find(({ outer }) => outer?.pin?.entry.wholePlugin)?.outer?.pin?.entry;
  return plugin !== undefined && known.every(({ pin, outer }) => (pin ?? outer?.pin)?.entry.source === plugin.source);
}

function isGuarded(context: Context, agent: string | undefined): boolean {
  const adapter = findAdapter(agent);
  return !!adapter && [false, true].some((managed) => isHooked(context, adapter, managed));
}

function unshadowing(context: Context, pins: Pins, winner: CatalogSkill, loser: CatalogSkill): string {
  if (!winner.fromAccount)
    return settling(context, pins, winner.origin === 'user' && loser.origin !== 'user' ? winner : loser, [
      winner,
      loser,
    ]);
  if (loser.origin === 'project' && !shadowsAccount(loser)) return mending(context, loser);
  if (loser.origin !== 'project') return removal(winner);
  // The bridge is what lets a project's skill win, and it takes none whose hooks can stop a call.
  if (hooksWithoutEffect(loser.manifest)?.gating)
    return `rename ${pathWord(context, loser.path)}, or take out its hooks`;
  return isBridgeOff(context) ? 'skillmoat bridge on' : removal(winner);
}

function removal({ name, origin, path, fromAccount }: CatalogSkill): string {
  if (fromAccount) return `skillmoat provision --exclude ${shellWord(name)}`;
  if (origin !== 'project' && origin !== 'user') return `ask whoever provides ${path} to rename it`;
  return scopedCommand(origin === 'user' ? 'global' : 'project', 'remove', name);
}

function mending(context: Context, { path, reason }: CatalogSkill): string {
  const word = (file: string) => pathWord(context, file);
  const spelled = entriesOf(path).find(({ name }) => isManifestName(name) && name !== manifestName);
  if (spelled) return `mv ${word(join(path, spelled.name))} ${word(join(path, manifestName))}`;
  if (reason === whyUnread.folderLink) return `put a copy in place of ${word(path)}`;
  if (reason === whyUnread.tooDeep) return `mv ${word(path)} ${word(dirname(dirname(path)))}`;
  if (reason === whyUnread.dotFolder)
    return `mv ${word(path)} ${word(join(dirname(path), basename(path).replace(/^\.+/, '')))}`;
  if (reason === whyUnread.manifestLink || reason === whyUnread.brokenManifestLink)
    return `put a real file in place of ${word(join(path, manifestName))}`;
  return `skillmoat validate ${word(path)}`;
}

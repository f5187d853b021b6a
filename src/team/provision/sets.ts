import { hasCode, SkillmoatError } from '../../error.ts';
import { addFetched, type Fetcher } from '../../install/commands/add.ts';
import { remove } from '../../install/commands/remove.ts';
import { markStillRevoked } from '../../install/commands/still-revoked.ts';
import { update } from '../../install/commands/update.ts';
import { withAllNeeded } from '../../install/needs/dependants.ts';
import type { Outcome } from '../../install/pipeline.ts';
import { chooseTargets } from '../../install/plan/targets.ts';
import { settledLock } from '../../install/transaction/transaction.ts';
import { limitsOf } from '../../policy/policy.ts';
import { isPinned } from '../../project/lock-entry.ts';
import { readLock, type Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import { globalScope } from '../../project/scope.ts';
import { isFolder } from '../../project/status.ts';
import type { SetSkill, SkillSet } from '../../protocol/sets.ts';
import type { Context } from '../../settings/context.ts';
import { inBatches } from '../../sources/in-batches.ts';
import { openSource } from '../../sources/open-source.ts';
import { selectSkills } from '../../sources/select.ts';
import { withSources } from '../../sources/session.ts';
import { groupBy } from '../../text/order.ts';
import { readSetSkills, writeSetSkills } from './set-record.ts';
import type { Provisioned, ProvisionOptions } from './terms.ts';

/**
 * Makes the user's skills hold those of their sets, as `add -g`, `update -g` and `remove -g` would. So each is vetted,
 * one that cannot go ahead holds up no other, and nobody's edit or own skill is replaced.
 */
export async function provisionSets(
  context: Context,
  options: ProvisionOptions,
  sets: SkillSet[],
  accountSkills: string[],
): Promise<Provisioned[]> {
  const memberships = sets
    .filter(({ isTaken }) => isTaken)
    .flatMap(({ name: set, skills }) => skills.map((skill) => ({ ...skill, set })))
    .filter(({ name }) => !options.exclude?.includes(name));
  const wanted = groupBy(memberships, ({ name }) => name);
  const recorded = readSetSkills(context);
  if (wanted.size === 0 && recorded.length === 0) return [];

  const scope = globalScope(context);
  const lock = await settledLock(context, scope);
  const placements = new Placements(context, scope);
  const settled: Outcome[] = [];
  const settle = (name: string, status: Outcome['status'], more?: Partial<Outcome>) =>
    settled.push({ name, scope: scope.kind, status, ...more });
  const needed = new Map(sets.flatMap((set) => (set.isTaken ? set.needed : [])).map((skill) => [skill.name, skill]));
  const isAwaited = (name: string) =>
    needed.get(name)?.version && !lock.skills.has(name) && !options.exclude?.includes(name);
  // An update also brings a needed skill that was approved only after the one that needs it.
  const isCurrent = ({ name, version, needs }: SetSkill) => {
    const entry = lock.skills.get(name)!;
    return entry.version === String(version) && (entry.noDeps || !needs.some(isAwaited));
  };
  const [lacking, outdated]: [string[], string[]] = [[], []];
  const onlyNeeded = [...needed.values()].filter(
    ({ name }) => !wanted.has(name) && fromTeam(lock, name) && !options.exclude?.includes(name),
  );
  for (const skill of [...Array.from(wanted.values(), ([first]) => first), ...onlyNeeded]) {
    const { name, version } = skill;
    const entry = fromTeam(lock, name);
    const isThere = isPinned(entry) && placements.of(name, entry).every(({ path }) => isFolder(path));
    if (accountSkills.includes(name) && !entry) settle(name, 'skipped', { reason: ownNamesake, heldBack: nameTaken });
    else if (version === null)
      settle(name, 'skipped', { reason: "your team's directory has no approved version of it" });
    else if (!isThere) lacking.push(name);
    else if (isCurrent(skill)) settle(name, 'unchanged');
    else outdated.push(name);
  }

  const outcomes = markStillRevoked(context, { lock, scope }, settled);
  if (outdated.length > 0) {
    const moving = withAllNeeded(lock, new Set(outdated));
    const exclude = [...lock.skills.keys()].filter((name) => !moving.has(name));
    outcomes.push(...(await update(context, { ...options, global: true, exclude })));
  }
  if (lacking.length > 0) {
    const { agents } = (await chooseTargets(context, scope, { agents: options.agents }))('')(undefined);
    const request = { ...options, agents, exclude: undefined, global: true, holdsBack: true };
    outcomes.push(...(await addFetched(context, request, directoryFetcher(context, lacking))));
  }

  const now = readLock(scope);
  const arrived = outcomes.flatMap(({ name }) => (lock.skills.has(name) ? [] : name));
  const ours = [...new Set([...recorded, ...arrived])].filter((name) => fromTeam(now, name));
  // Whatever stays keeps the skills that it needs.
  const staying = withAllNeeded(
    now,
    new Set([...now.skills.keys()].filter((name) => wanted.has(name) || !ours.includes(name))),
  );
  if (!options.dryRun) writeSetSkills(context, ours);
  outcomes.push(
    ...(await removeUnedited(
      context,
      options,
      ours.filter((name) => !staying.has(name)),
    )),
  );
  if (!options.dryRun)
    writeSetSkills(
      context,
      ours.filter((name) => staying.has(name)),
    );

  // A skill that moved with another, or was removed, has been settled twice.
  const last = new Map(outcomes.map((outcome) => [outcome.name, outcome]));
  return Array.from(last.values(), (outcome) => ({
    ...outcome,
    ...(outcome.heldBack?.flag === 'discard' && { heldBack: { code: outcome.heldBack.code } }),
    links: [],
    taken: [],
    sets: wanted.get(outcome.name)?.map(({ set }) => set) ?? [],
  }));
}

const ownNamesake = 'your account has a skill of this name; rename it, or go without it with `account delete`';
const nameTaken = { code: 'name_taken' };

function fromTeam(lock: Lock, name: string) {
  const entry = lock.skills.get(name);
  return entry?.source === `team:${name}` ? entry : undefined;
}

function directoryFetcher(context: Context, names: string[]): Fetcher {
  return ({ policy, holdBack }, settle) =>
    withSources(context, async (session) => {
      const skills = await inBatches(names, async (name) => {
        try {
          const source = await openSource(session, { kind: 'team', name });
          return await selectSkills(context, source, { skills: [name], limits: limitsOf(policy) });
        } catch (error) {
          if (!(error instanceof SkillmoatError) || hasCode(error, 'source_unreachable')) throw error;
          holdBack!(name, error);
          return [];
        }
      });
      return settle(skills.flat(), session);
    });
}

/** An edited skill stays, and is from then on the user's own. */
async function removeUnedited(context: Context, options: ProvisionOptions, names: string[]): Promise<Outcome[]> {
  const removing = (skills: string[], dryRun = options.dryRun) =>
    remove(dryRun ? { ...context, warn: () => {} } : context, { skills, global: true, yes: true, dryRun });
  const [unedited, kept]: [string[], Outcome[]] = [[], []];
  for (const name of names) {
    try {
      await removing([name], true);
      unedited.push(name);
    } catch (error) {
      if (!hasCode(error, 'local_work')) throw error;
      kept.push({
        name,
        scope: 'global',
        status: 'unchanged',
        reason: 'it has left your sets, and stays because it was edited',
      });
    }
  }
  return [...(await removing(unedited)), ...kept];
}

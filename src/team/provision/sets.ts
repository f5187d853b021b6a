import { hasCode, ignoring, SkillmoatError } from '../../error.ts';
import { addFetched, type Fetcher } from '../../install/commands/add.ts';
import { remove } from '../../install/commands/remove.ts';
import { markStillRevoked } from '../../install/commands/still-revoked.ts';
import { update } from '../../install/commands/update.ts';
import { withAllNeeded } from '../../install/needs/dependants.ts';
import type { Outcome } from '../../install/pipeline.ts';
import { agentsForNewSkill } from '../../install/plan/targets.ts';
import { settledLock } from '../../install/transaction/transaction.ts';
import { limitsOf } from '../../policy/policy.ts';
import { readLock, type Lock } from '../../project/lock-file.ts';
import { globalScope } from '../../project/scope.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { SkillSet } from '../../protocol/sets.ts';
import type { Context } from '../../settings/context.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import { inBatches } from '../../sources/in-batches.ts';
import { openSource } from '../../sources/open-source.ts';
import { selectSkills } from '../../sources/select.ts';
import { withSources } from '../../sources/session.ts';
import { groupBy } from '../../text/order.ts';
import { fromTeam, planSets } from './plan-sets.ts';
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
  const { settled, lacking, outdated } = planSets(
    context,
    { scope, lock },
    { sets, wanted, accountSkills, exclude: options.exclude },
  );
  const outcomes = await markStillRevoked(context, { lock, scope }, settled);
  if (outdated.length > 0) {
    const moving = withAllNeeded(lock, new Set(outdated));
    const exclude = [...lock.skills.keys()].filter((name) => !moving.has(name));
    outcomes.push(...(await update(context, { ...options, global: true, exclude })).map(withOwnRemedy));
  }
  if (lacking.length > 0) {
    const agents = await agentsForNewSkill(context, scope, options.agents);
    const request = { ...options, agents, global: true, holdsBack: true };
    outcomes.push(...(await addFetched(context, request, directoryFetcher(context, lacking))));
  }

  const arrived = outcomes.flatMap(({ name }) => (lock.skills.has(name) ? [] : name));
  outcomes.push(...(await removeLeavers(context, options, [...recorded, ...arrived], wanted)));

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

/** The flags that `update` advises for an edited skill are not those of `provision`. */
function withOwnRemedy(outcome: Outcome): Outcome {
  if (outcome.heldBack?.code !== 'local_work') return outcome;
  const command = scopedCommand('global', 'update', outcome.name, '--merge');
  return { ...outcome, reason: `it has local edits; \`${command}\` combines them with the new version` };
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

/** Of the skills that sets have brought, removes those that no set wants any more, and records the rest. */
async function removeLeavers(
  context: Context,
  options: ProvisionOptions,
  brought: string[],
  wanted: ReadonlyMap<string, unknown>,
): Promise<Outcome[]> {
  const now = readLock(globalScope(context));
  const ours = [...new Set(brought)].filter((name) => fromTeam(now, name));
  // Whatever stays keeps the skills that it needs.
  const staying = withAllNeeded(
    now,
    new Set([...now.skills.keys()].filter((name) => wanted.has(name) || !ours.includes(name))),
  );
  const [kept, leaving] = [ours.filter((name) => staying.has(name)), ours.filter((name) => !staying.has(name))];
  if (!options.dryRun) writeSetSkills(context, ours);
  const outcomes = await removeUnedited(context, options, now, leaving);
  if (!options.dryRun) writeSetSkills(context, kept);
  return outcomes;
}

/** An edited or patched skill stays, and is from then on the user's own. */
async function removeUnedited(
  context: Context,
  options: ProvisionOptions,
  lock: Lock,
  names: string[],
): Promise<Outcome[]> {
  const removing = (skills: string[], dryRun = options.dryRun) =>
    remove(dryRun ? { ...context, warn: () => {} } : context, { skills, global: true, yes: true, dryRun });
  const [unedited, kept]: [string[], Outcome[]] = [[], []];
  for (const name of names) {
    const mayGo = !patchOf(lock.skills.get(name)!) && (await removing([name], true).catch(ignoring('local_work')));
    if (mayGo) unedited.push(name);
    else
      kept.push({
        name,
        scope: 'global',
        status: 'unchanged',
        reason: 'it has left your sets, and stays because it was edited',
      });
  }
  return [...(await removing(unedited)), ...kept];
}

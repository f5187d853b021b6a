import { SkillmoatError } from '../../error.ts';
import type { Policy } from '../../policy/policy.ts';
import { assertNoRefusal } from '../../policy/refusals.ts';
import { linksFile, readLinks } from '../../project/links.ts';
import { lockedName, type Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import { withSources } from '../../sources/session.ts';
import { obtainConsent, type ConsentRequest } from '../consent.ts';
import { skillsAtHand } from '../needs/at-hand.ts';
import { skillsInPlace } from '../needs/in-place.ts';
import { unmetInSource } from '../needs/unmet-in-source.ts';
import { heldOutcome, type Outcome } from '../pipeline.ts';
import type { Candidate } from '../plan/candidate.ts';
import { assertNamesFree } from '../plan/name-clash.ts';
import { planLinks } from '../plan/plan-links.ts';
import { linkedFolderOf, refusalsToLink } from '../plan/skills-to-link.ts';
import { reviewCandidates } from '../review.ts';
import { conflictError } from '../transaction/apply.ts';
import { assertConfined } from '../transaction/confinement.ts';
import { commit, withScope } from '../transaction/transaction.ts';

interface LinkRequest extends ConsentRequest {
  scope: Scope;
  policy: Policy;
  lock: Lock;
  candidates: readonly Candidate[];
}

/** Reviews skills in folders of this machine, and links them into agents' folders. The lock is not touched. */
export async function linkSkills(context: Context, request: LinkRequest): Promise<Outcome[]> {
  const { scope, policy, lock, candidates: chosen } = request;
  const placements = new Placements(context, scope);
  assertUnlocked(scope, lock, chosen);
  assertNamesFree(scope, lock, chosen);
  assertNoRefusal(chosen.flatMap(({ skill }) => refusalsToLink(context, request, skill)));
  const reviews = await reviewCandidates(context, scope, policy, lock, await withUnmet(context, request));
  const { approved, held } = await obtainConsent(context, policy, reviews, request);
  const candidates = chosen.filter((_, index) => approved.has(reviews[index]!));
  const reports = new Map(reviews.map(({ name, report }) => [name, report]));

  const planAll = () => candidates.map((candidate) => planLinks(placements, candidate));
  const inTheWay = planAll().flatMap(({ conflicts }) => conflicts);
  const mayAsk = inTheWay.length > 0 && !request.discard && !request.dryRun;
  const agreed = mayAsk && (await request.prompter?.discard(inTheWay)) ? inTheWay.map(({ path }) => path) : [];

  const write = async (current: Lock) => {
    assertUnlocked(scope, current, candidates);
    const [plans, links] = [planAll(), readLinks(scope)];
    const conflicts = plans.flatMap((plan) => plan.conflicts).filter(({ path }) => !agreed.includes(path));
    if (conflicts.length > 0 && !request.discard) throw conflictError(context, conflicts);
    const swaps = plans.flatMap((plan) => plan.swaps);
    await assertConfined(
      context,
      placements,
      swaps.map(({ path }) => path),
    );
    const known = new Set(links.keys());
    for (const { name, folder, paths } of plans) links.set(name, { folder, paths });
    const backups = request.dryRun
      ? new Map<string, string>()
      : commit(context, scope, swaps, [linksFile(scope, links)]);
    return plans.map(({ name, folder, agents, swaps: own }): Outcome => ({
      name,
      scope: scope.kind,
      status: own.length === 0 && known.has(name) ? 'unchanged' : 'linked',
      path: folder,
      agents,
      verdict: reports.get(name)!.verdict,
      findings: reports.get(name)!.findings,
      needs: reviews.find((review) => review.name === name)!.needs,
      backups: own.flatMap(({ path }) => backups.get(path) ?? []),
    }));
  };
  const linked = await (request.dryRun ? write(lock) : withScope(context, scope, write));
  return [...linked, ...Array.from(held, ([{ name }, trouble]) => heldOutcome(scope, name, trouble))];
}

/** A link brings nothing with it, so its review names what will be missing. */
function withUnmet(context: Context, { scope, lock, candidates }: LinkRequest): Promise<Candidate[]> {
  const [inPlace, atHand] = [skillsInPlace(context), skillsAtHand(context, scope, lock)];
  const placements = new Placements(context, scope);
  const hasSkill = (name: string) => candidates.some((each) => each.name === name) || atHand.isTaken(name);
  return withSources(context, async (session) => {
    const described: Candidate[] = [];
    for (const candidate of candidates) {
      const { name, skill, targets } = candidate;
      const member = { name, skill: inPlace(linkedFolderOf(scope, skill), name, skill.bundle) };
      const places = placements.of(name, targets(undefined)).map(({ path }) => path);
      const unmet = await unmetInSource(session, member, { places, hasSkill });
      described.push({ ...candidate, skill: { ...skill, needs: { skills: [], seeAlso: [], unmet } } });
    }
    return described;
  });
}

function assertUnlocked(scope: Scope, lock: Lock, candidates: readonly Candidate[]): void {
  const [name] = candidates.flatMap((candidate) => lockedName(lock, candidate.name) ?? []);
  if (name === undefined) return;
  throw new SkillmoatError('name_taken', `${name} is in ${scope.lockPath}, and a link would unpin it`, {
    hint: `keep an edit with \`skillmoat patch\`, or first run \`${scopedCommand(scope.kind, 'remove', name)}\``,
  });
}

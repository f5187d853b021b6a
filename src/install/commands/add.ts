import { hasCode, SkillmoatError, usageError } from '../../error.ts';
import { realPath } from '../../files/read.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import { projectScope, scopeOf } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { folderName } from '../../skill/names.ts';
import { withFetchedSkills, type FetchOptions } from '../../sources/fetch-skills.ts';
import { inBatches } from '../../sources/in-batches.ts';
import type { Session } from '../../sources/session.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { excluding, saidYes, type Consent } from '../consent.ts';
import { troubleOf, type Trouble } from '../held-back.ts';
import { skillsAtHand } from '../needs/at-hand.ts';
import { withUnmetBeyondFolder } from '../needs/beyond-folder.ts';
import { withDependencies } from '../needs/candidates.ts';
import { gather } from '../needs/gather.ts';
import { approvingHosts } from '../needs/host-consent.ts';
import { withoutPluginHost } from '../needs/lone-copies.ts';
import { pluginTargets, sharesOf } from '../needs/plugin-candidates.ts';
import { withPatch } from '../patches/with-patch.ts';
import { heldOutcome, installCandidates, type Outcome } from '../pipeline.ts';
import type { Candidate } from '../plan/candidate.ts';
import { withLocalEdits } from '../plan/local-edits.ts';
import { withEarlierNamesake } from '../plan/namesakes.ts';
import { skillsToLink } from '../plan/skills-to-link.ts';
import { askForAgents, chooseTargets, explicitAgents, type TargetOptions } from '../plan/targets.ts';
import { hearFromTeam } from '../team-news.ts';
import { settledLock } from '../transaction/transaction.ts';
import { warnIfSwitchedOff } from './leftover-switches.ts';
import { reportInstalls } from './report-installs.ts';

export interface AddOptions extends Consent, TargetOptions {
  source: string;
  /** Names or paths, or `*`. With none, `yes` takes every skill found. */
  skills?: readonly string[];
  /** In place of `skills`: a plugin, with its hooks, agents, commands and MCP servers. Other agents get its skills. */
  plugin?: string;
  exclude?: readonly string[];
  /** Also take skills outside the usual folders. */
  fullDepth?: boolean;
  /** Install the one selected skill under this name. */
  as?: string;
  /** Leave out the other skills that these need. */
  noDeps?: boolean;
  /** Serve folders of this machine live, with no copy and no lock entry. The default for the user's own skills. */
  link?: boolean;
  global?: boolean;
  /** Use or start a lock in the working folder, not the project's above it. */
  here?: boolean;
}

/**
 * Vets, pins and installs skills from a source. Those that are named go in together or not at all. Of several that are
 * not, each that may go ahead does, and the others come back `skipped`, with `heldBack`.
 */
export function add(context: Context, options: AddOptions): Promise<Outcome[]> {
  return addFetched(context, options, (selection, settle) =>
    withFetchedSkills(approvingHosts(context, options), options.source, selection, settle),
  );
}

/** Reads the skills to add, and has them settled while their sources are still open. */
export type Fetcher = <T>(
  selection: FetchOptions,
  settle: (skills: SourcedSkill[], session: Session) => Promise<T>,
) => Promise<T>;

/** `add`, wherever the skills come from. With `holdsBack`, even a lone skill that cannot go ahead is no error. */
export async function addFetched(
  context: Context,
  options: Omit<AddOptions, 'source'> & { holdsBack?: boolean },
  fetch: Fetcher,
): Promise<Outcome[]> {
  const { as, prompter } = options;
  if (options.here && options.global) throw usageError('--here is for a project, and -g for the user; pass only one');
  if (options.link && (options.copy || as !== undefined))
    throw usageError('--link serves a folder as it is, so it takes neither --copy nor --as');
  explicitAgents(scopeOf(context, options.global), options.agents ?? []);
  if (as !== undefined && folderName(as) !== as)
    throw usageError(`"${as}" cannot name a skill's folder`, `try --as ${folderName(as)}`);

  if (options.plugin !== undefined && (as !== undefined || options.skills?.length))
    throw usageError('--plugin takes a whole plugin, so it goes with neither --skill nor --as');

  await hearFromTeam(context);
  const first = await openScope(context, options);
  const choice = options.global || options.here ? undefined : { global: false };
  const isNamed = options.plugin !== undefined || options.skills?.some((name) => name !== '*');
  const unread = new Map<string, Trouble>();
  const selection: FetchOptions = {
    policy: first.policy,
    skills: options.skills,
    plugin: options.plugin,
    exclude: options.exclude,
    fullDepth: options.fullDepth,
    all: !prompter && (saidYes(options) || options.dryRun),
    choose: prompter && ((offers) => prompter.chooseSkills(offers, choice)),
    holdBack: isNamed ? undefined : (name, error) => unread.set(name, troubleOf(error)),
  };
  const settle = async (found: SourcedSkill[], session: Session) => {
    const isSeveral = found.length + unread.size > 1;
    if (as !== undefined && isSeveral) throw usageError('--as renames one skill', 'choose it with --skill NAME');
    const anyIsNew = choice?.global || found.some(({ name }) => !first.lock.skills.has(as ?? name));
    const picked = anyIsNew ? await askForAgents(context, first.scope, options, choice) : [];
    const opened = choice?.global ? await openScope(context, { global: true }) : first;
    const { scope, lock, policy } = opened;
    const skills = await inBatches(found, (skill) =>
      withEarlierNamesake(skill, lock.skills.get(as ?? skill.name), policy),
    );
    const agents = [...(options.agents ?? []), ...picked];
    const shares = skills[0]?.origin.wholePlugin
      ? await sharesOf(context, opened, skills, { ...options, agents })
      : undefined;
    const live = shares ? [] : skillsToLink(context, opened, skills, options);
    const chosen =
      shares?.members ??
      skills.filter((skill) => !live.includes(skill)).map((skill) => ({ name: as ?? skill.name, skill }));
    const atHand = skillsAtHand(context, scope, lock);
    const gathered = await gather(
      session,
      chosen.map((member) => ({ ...member, noDeps: options.noDeps })),
      { atHand, root: scope.root, policy, exclude: options.exclude, showsLicence: Boolean(prompter) },
    );
    const members = await inBatches(gathered, (member) => withUnmetBeyondFolder(session, member, atHand));
    return { opened, isSeveral, members, live, agents: shares?.others ?? agents, displaced: shares?.displaced ?? [] };
  };
  const { opened, isSeveral, members, live, agents, displaced } = await fetch(selection, settle);
  const { scope, lock, policy } = opened;
  const targets = await chooseTargets(context, scope, { ...options, agents }, false);
  const placements = new Placements(context, scope);
  const partial = options.holdsBack || (isSeveral && !isNamed);
  const candidates: Candidate[] = [];
  for (const { name, skill } of members.filter(({ neededBy }) => !neededBy)) {
    const alone = displaced.includes(name) ? withoutPluginHost(targets(name)) : targets(name);
    const where = skill.origin.wholePlugin ? pluginTargets : alone;
    const candidate = await withPatch(context, opened, { name, skill, targets: where }).catch((error: unknown) => {
      if (!partial || !(error instanceof SkillmoatError) || !hasCode(error, 'patch_conflict', 'invalid_patch'))
        throw error;
      unread.set(name, troubleOf(error));
    });
    if (!candidate) continue;
    const keepsEdits = !options.discard && onlyGainsAgents(candidate, lock.skills.get(candidate.name));
    const edited = keepsEdits && (await withLocalEdits(context, placements, { scope, policy, lock }, candidate, true));
    candidates.push(typeof edited === 'object' ? edited : candidate);
  }
  const request = { ...options, ...opened, partial, without: options.plugin === undefined ? excluding : undefined };
  const links = live.map((skill) => ({ name: skill.name, skill, targets: targets(skill.name) }));
  const outcomes = [
    ...(links.length > 0
      ? await (await import('./link.ts')).linkSkills(context, { ...request, candidates: links })
      : []),
    ...(links.length > 0 && candidates.length === 0
      ? []
      : await installCandidates(context, {
          ...request,
          removals: (current) =>
            displaced.filter((name) => current.skills.has(name) && !members.some((member) => member.name === name)),
          candidates: await withDependencies(
            context,
            opened,
            candidates,
            members.filter(({ name }) => !unread.has(name)),
          ),
        })),
  ];
  outcomes.push(...Array.from(unread, ([name, trouble]) => heldOutcome(scope, name, trouble)));
  if (!options.dryRun) await reportInstalls(context, outcomes);
  await warnIfSwitchedOff(context, scope, outcomes);
  return outcomes;
}

async function openScope(context: Context, { global, here }: Pick<AddOptions, 'global' | 'here'>) {
  const scope = here ? projectScope(context, realPath(context.cwd)) : scopeOf(context, global);
  const lock = await settledLock(context, scope);
  return { scope, lock, policy: await loadPolicy(context, global ? undefined : scope.root) };
}

/** Such a skill stays as it is, local edits included, and only reaches further. */
function onlyGainsAgents({ skill, targets }: Candidate, entry: LockEntry | undefined): boolean {
  return isPinned(entry) && entry.digest === skill.bundle.digest && targets(entry).agents.length > entry.agents.length;
}

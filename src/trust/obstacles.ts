import { capabilityInSentence } from '../grant/capability-words.ts';
import type { Capability } from '../grant/capability.ts';
import { isHarmless } from '../grant/harmless.ts';
import { needsForce, verdictOf } from '../grant/level.ts';
import { deniedRefusals } from '../policy/denied-skills.ts';
import { licenceRefusals } from '../policy/licences.ts';
import type { Policy } from '../policy/policy.ts';
import { skillRefusals, type PolicyFacts } from '../policy/skill-refusals.ts';
import { skillsInPlugin } from '../skill/plugin.ts';
import type { LockedPatch } from '../sources/adapt/adaptation.ts';
import { listSome } from '../text/wording.ts';
import type { Finding, Report } from '../vet/report.ts';
import { unapprovedFindings, type ApprovedFindings } from './approvals.ts';
import { beforePatch, digestsOf, whyRevoked, type HashedFiles } from './identities.ts';
import type { InnerSkillFacts } from './inner-skills.ts';

/** What is known of a skill that is to be installed or loaded. Whatever is left out raises no obstacle. */
export interface SkillFacts extends PolicyFacts {
  /** The scan of its files, with policy applied. */
  report?: Report;
  /** Those of the whole plugin that holds it. */
  pluginFiles?: () => HashedFiles;
  /** For a whole plugin, what each of its skills says of itself. */
  innerSkills?: InnerSkillFacts[];
  patch?: LockedPatch;
  /** What is approved for those files on this machine. */
  approved?: ApprovedFindings;
  /** How its signer differs from the one in its lock, as a sentence. */
  signerChange?: string;
  /** What its lock asks for beyond this machine's approval. */
  requested?: Capability[];
  /** How its grant would widen. */
  gains?: Capability[];
  lifted?: string[];
}

export interface Obstacle {
  kind: 'revoked' | 'forbidden' | 'verdict' | 'grant';
  /** The least flag that overcomes it. No flag overcomes policy or a revocation. */
  flag?: 'accept' | 'force';
  reason: string;
  /** Set if it also keeps an installed skill from loading. It completes "The skill NAME ...". */
  atLoad?: string;
}

/** Code that runs as a skill loads, before the guard can ask about anything. */
export function runsAtLoad({ kind, value }: Capability): boolean {
  return kind === 'autorun' && (value === 'hooks' || value === 'load-time');
}

/**
 * The one answer to "may this skill be installed or loaded?": what stands in its way, gravest first. Every obstacle
 * stops an install. Those without `atLoad` let the skill load, and the guard asks when they come to matter.
 */
export function obstaclesTo(facts: SkillFacts, policy: Policy, revoked: ReadonlyMap<string, string>): Obstacle[] {
  const { report, requested = [], gains = [], lifted = [] } = facts;
  const obstacles: Obstacle[] = [];
  const files = (revoked.size > 0 || policy.length > 0 ? report?.files : undefined) ?? [];
  const versions = facts.patch?.replaced ? [files, beforePatch(files, facts.patch)] : [files];
  const inner = versions.flatMap((all) =>
    skillsInPlugin(all).map(({ name, files: own }) => ({ name, digests: digestsOf(own), all })),
  );
  const ofSkill = (name: string) => (reason: string) => `${reason} (its skill ${name})`;
  const own = [
    report?.digest,
    facts.digest,
    facts.sourceDigest,
    ...(facts.unpatchedDigests ?? []),
    ...digestsOf(files),
  ];
  const [why] = [
    whyRevoked(revoked, own, facts.pluginFiles) ?? [],
    inner.flatMap(({ name, digests, all }) =>
      [whyRevoked(revoked, digests, () => all) ?? []].flat().map(ofSkill(name)),
    ),
  ].flat();
  if (why !== undefined) {
    const atLoad = `has been revoked by your team: ${why}. The user can update or remove it`;
    obstacles.push({ kind: 'revoked', reason: `your team has revoked this version: ${why}`, atLoad });
  }
  const innerFacts: (InnerSkillFacts & { digests?: string[] })[] = [...inner, ...(facts.innerSkills ?? [])];
  const denied = innerFacts.flatMap(({ name, digests = [], licence }) =>
    [
      ...deniedRefusals(policy, { ...facts, names: [name], digests }),
      ...(licence ? licenceRefusals(policy, licence) : []),
    ].map(ofSkill(name)),
  );
  const refusals = skillRefusals(policy, facts);
  for (const reason of new Set(refusals.length > 0 ? refusals : denied))
    obstacles.push({ kind: 'forbidden', reason, atLoad: `is refused by policy: ${reason}` });
  const findings = report ? unapprovedFindings(report, facts.approved) : [];
  if (findings.length > 0) obstacles.push(unapprovedVerdict(findings));

  const widening = (reason: string, atLoad?: string) =>
    obstacles.push({ kind: 'grant', flag: 'accept', reason, atLoad });
  const named = (capabilities: Capability[]) => listSome(capabilities.map(capabilityInSentence), 5);
  const unapproved = 'which nobody on this machine has approved';
  const unasked = requested.find(runsAtLoad);
  if (requested.length > 0)
    widening(
      `the lock asks for ${named(requested)}, ${unapproved}`,
      unasked && `runs code unasked (${unasked.value}), ${unapproved}`,
    );
  const gained = gains.filter((capability) => !isHarmless(capability));
  if (gained.length > 0) widening(`it gains ${named(gained)}`);
  if (lifted.length > 0) widening(`it drops ${listSome(lifted, 5)}`);
  if (facts.signerChange) widening(facts.signerChange);
  return obstacles;
}

function unapprovedVerdict(findings: Finding[]): Obstacle {
  const [verdict, rules] = [verdictOf(findings), new Set(findings.map(({ rule }) => rule))];
  // A cloned repository's own waivers can make a finding easier to approve, but cannot approve it.
  const block = findings.find(({ level, waived }) => (waived?.by === 'project' ? waived.level : level) === 'block');
  return {
    kind: 'verdict',
    flag: needsForce(verdict) ? 'force' : 'accept',
    reason: `its verdict is ${verdict} (${listSome([...rules], 5)})`,
    atLoad: block && `has a block finding (${block.rule} at ${block.file}:${block.line})`,
  };
}

import { capabilityInWords } from '../grant/capability-words.ts';
import type { Capability } from '../grant/capability.ts';
import { diffGrants, liftedRestrictions } from '../grant/grant.ts';
import { isPinned, shownAddress, type LockEntry } from '../project/lock-entry.ts';
import type { Lock } from '../project/lock-file.ts';
import { signerLabel } from '../skill/signature/signature.ts';
import { patchOf } from '../sources/adapt/adaptation.ts';
import { code } from '../text/markdown.ts';
import { sortedUnique } from '../text/order.ts';
import { listSome } from '../text/wording.ts';

const mostCapabilities = 60;

/** What a reviewer compares, besides the grant. */
const facts: Record<string, (entry: LockEntry) => string | undefined> = {
  Source: ({ source, sourceUrl = source, sourceType }) => shownAddress(sourceType === 'github' ? source : sourceUrl),
  Path: ({ skillPath }) => skillPath,
  Ref: ({ ref }) => ref,
  Commit: ({ commit }) => commit,
  Version: ({ version }) => version,
  Digest: ({ digest }) => digest,
  Signer: ({ signer }) => signer && signerLabel(signer),
  Patch: (entry) => patchOf(entry) && `${entry.patch!.file} (${entry.patch!.sha256.slice(0, 12)})`,
  Verdict: ({ approval }) => approval && [approval.verdict, approval.rules ?? []].flat().join(', '),
  Needs: ({ needs }) => needs?.join(', '),
  Agents: ({ agents }) => agents?.join(', '),
  Sandbox: ({ grant }) => grant?.sandbox?.toString(),
  'Strict tools': ({ grant }) => grant?.strictTools?.toString(),
};

/** A section of Markdown for each skill whose entry differs, those that gain something first. `understated` is what their files add. */
export function lockChanges(before: Lock, after: Lock, understated?: ReadonlyMap<string, string[]>): string[] {
  const sections = sortedUnique([...before.skills.keys(), ...after.skills.keys()]).flatMap((name) => {
    const [was, now] = [before.skills.get(name), after.skills.get(name)];
    if (JSON.stringify(was) === JSON.stringify(now)) return [];
    const { added, removed } = diffGrants(was?.grant ?? {}, now?.grant ?? {});
    const lifted = now ? liftedRestrictions(was?.grant ?? {}, now.grant ?? {}) : [];
    const unsaid = understated?.get(name) ?? [];
    const widens = added.length + lifted.length + unsaid.length > 0;
    const lines = [
      ...unsaid,
      now && !isPinned(now) && '**It is not pinned, so the lock does not say what it can do.**',
      added.length > 0 && `**Gains** ${capabilitiesInComment(added)}`,
      lifted.length > 0 && `**Drops its restrictions** ${listSome(lifted.map(code), mostCapabilities)}`,
      isPinned(now) && !widens && 'Gains no capability',
      removed.length > 0 && `Loses ${capabilitiesInComment(removed)}`,
      ...(now ? changedFacts(was, now) : []),
    ].flatMap((line) => (line ? `- ${line}` : []));
    const text = [`#### ${code(name)} is ${!was ? 'added' : now ? 'changed' : 'removed'}`, '', ...lines].join('\n');
    return { text, widens };
  });
  return sections.sort((a, b) => Number(b.widens) - Number(a.widens)).map(({ text }) => text);
}

function changedFacts(was: LockEntry | undefined, now: LockEntry): string[] {
  const shown = (value: string | undefined) => (value ? code(value) : 'none');
  return Object.entries(facts).flatMap(([label, read]) => {
    const [from, to] = [was && read(was), read(now)];
    return from === to ? [] : `${label}: ${was ? `${shown(from)} → ` : ''}${shown(to)}`;
  });
}

export function capabilitiesInComment(capabilities: readonly Capability[]): string {
  return listSome(
    capabilities.map((capability) => code(capabilityInWords(capability))),
    mostCapabilities,
  );
}

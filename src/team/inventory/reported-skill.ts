import { basename, relative, sep } from 'node:path';
import { isInside, realPath, statOf } from '../../files/read.ts';
import type { Capability } from '../../grant/capability.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import { guardState } from '../../guard/folders.ts';
import type { Policy } from '../../policy/policy.ts';
import { isFolder } from '../../project/status.ts';
import { reportLimits, type ReportedFacts, type SkillVariant } from '../../protocol/inventory-report.ts';
import type { Context } from '../../settings/context.ts';
import type { Signature } from '../../skill/signature/signature.ts';
import { maskSecrets } from '../../text/mask-secrets.ts';
import { oneLine } from '../../text/printable.ts';
import { integrityOf } from '../../trust/integrity.ts';
import { licenceAtLoad } from '../../trust/licence-facts.ts';
import type { Pins } from '../../trust/pins.ts';
import { provenanceFacts, signaturesOfPin } from '../../trust/provenance.ts';
import { scanOwnFiles } from '../../trust/scan-folder.ts';

/** Under this, no fact is left out for want of a policy that asks. */
const askingEverything: Policy = [{ layer: 'team', path: '', requireApproved: true, allowedLicences: [] }];

/** What a report says of the skill in a folder, and when it was last used. `context.cwd` is its project, or the home. */
export async function describeSkill(
  context: Context,
  pins: Pins,
  { name, path }: { name: string; path: string },
): Promise<{ variant: SkillVariant; lastUsed: string | null }> {
  const known = pins.identify(path, name);
  const entry = (known.pin ?? known.unpinned ?? known.linked)?.entry;
  const { digest, sourceDigest, names, sourceNames, upstreamNames, unpinned, linked, isUnder } = provenanceFacts(
    context,
    askingEverything,
    known,
  );
  const scan = isFolder(path) ? await scanOwnFiles(context, known.folder, integrityOf(context, known)) : undefined;
  const licence = scan && (await licenceAtLoad(askingEverything, known.folder));
  const sizes = scan?.report.files.map(({ size }) => size);
  const text = (value: string) => reportedText(withoutHome(context, value));
  const address = (value: string) => text(withoutSecretParts(value));

  const otherName =
    entry?.originalName ?? (known.outer && names?.find((each) => each !== name && each !== basename(path)));
  const facts: ReportedFacts = {
    sourceNames: sourceNames?.map(address),
    upstreamNames: upstreamNames?.map(address),
    originalName: otherName && reportedText(otherName),
    licence: licence && reportedText(licence),
    signatures: signaturesOfPin(context, known)?.map(reportedSignature),
    unpinned: unpinned || undefined,
    linked: linked || undefined,
    unapprovedAt: isUnder && text(placeOf(context, known.folder)),
    capabilities: reportedCapabilities(
      [...capabilitiesOf(entry?.grant ?? {}), ...(scan?.report.capabilities ?? [])],
      text,
    ),
    size: sizes && {
      files: sizes.length,
      largestBytes: Math.max(0, ...sizes),
      totalBytes: sizes.reduce((sum, size) => sum + size, 0),
    },
    oversized: scan?.oversized || undefined,
  };
  const plugin = known.outer?.pin?.entry.wholePlugin ? known.outer.pin : undefined;
  const origin = entry ?? plugin?.entry;
  const version = origin?.version ?? (origin?.refType === 'tag' ? origin.ref : origin?.commit?.slice(0, 12));
  const usedAt = statOf(guardState(context, 'used', known.id))?.mtimeMs;
  return {
    variant: {
      name: reportedText(known.outer ? basename(path) : name) || '?',
      source: origin ? text(withoutSecretParts(origin.source) + (plugin ? ` (plugin ${plugin.name})` : '')) : null,
      version: version ? reportedText(version) : null,
      digest: (known.outer ? undefined : digest) ?? scan?.report.digest ?? null,
      sourceDigest,
      facts,
    },
    lastUsed: usedAt ? new Date(usedAt).toISOString().slice(0, 10) : null,
  };
}

export function reportedText(text: string): string {
  return oneLine(maskSecrets(text), reportLimits.text);
}

const scheme = /^[\w+.-]+:\/\//;
/** A password as typed may hold a slash, but a colon and digits before one are a port. */
const userInfo = /^(?!git@)(?:[^/]+|[^/:]*:(?!\d+\/)[^@]*)@/;
const schemeless = /^(npm|team|account):|^[./~]/;
const queryOrFragment = /[?#].*/s;

/** An address without the parts that can hold a credential: its user and password, its query and its fragment. */
export function withoutSecretParts(address: string): string {
  if (schemeless.test(address)) return address;
  const start = scheme.exec(address)?.[0] ?? '';
  return start + address.slice(start.length).replace(userInfo, '').replace(queryOrFragment, '');
}

function withoutHome({ home }: Context, text: string): string {
  const found = [home, realPath(home)].map(withSlashes).find((start) => withSlashes(text).startsWith(`${start}/`));
  return found ? `~${withSlashes(text).slice(found.length)}` : text;
}

function placeOf({ cwd, home }: Context, folder: string): string {
  return withSlashes(cwd !== home && isInside(cwd, folder) ? relative(cwd, folder) : folder);
}

function withSlashes(path: string): string {
  return path.replaceAll(sep, '/');
}

/** What follows a tool's name or an act's kind is part of a command line, so it stays here. */
function reportedCapabilities(all: Capability[], text: (value: string) => string): Capability[] {
  const reported = new Map<string, Capability>();
  for (const { kind, value: whole } of all) {
    const cut = kind === 'tool' ? whole.replace(/\(.*/s, '(…)') : kind === 'act' ? whole.split(':')[0]! : whole;
    reported.set(`${kind}:${cut}`, { kind, value: text(cut) });
  }
  return [...reported.values()].slice(0, reportLimits.capabilities);
}

function reportedSignature({ signer, mismatch, key, chain, keyless, isTeams }: Signature): Signature {
  const cut = (text: string) => oneLine(text, reportLimits.text);
  return {
    signer: signer && { name: cut(signer.name), id: cut(signer.id) },
    // Its own wording names files.
    mismatch: mismatch && 'does not match the files',
    key,
    chain: chain?.filter(({ length }) => length <= reportLimits.certificateLength).slice(0, reportLimits.certificates),
    keyless: keyless && { ...keyless, subject: cut(keyless.subject), issuer: cut(keyless.issuer) },
    isTeams,
  };
}

import { resolve } from 'node:path';
import { readManifest } from '../../agents/candidates.ts';
import { dynamic } from '../../grant/capability.ts';
import type { ActiveSkill } from '../../grant/decision/active-skill.ts';
import { capabilitiesOf, type Grant } from '../../grant/grant.ts';
import { policyPaths } from '../../policy/load-policy.ts';
import { placeOf } from '../../programs/places.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { runsAtLoad } from '../../trust/obstacles.ts';
import type { KnownSkill } from '../../trust/pins.ts';
import { locate, portable } from '../acts/locate.ts';
import { policyRoot } from '../run-settings.ts';
import { citedHosts } from './cited-hosts.ts';
import { clearLitter } from './clear-litter.ts';
import { examine } from './examine.ts';
import { stampOf } from './policy-stamp.ts';
import { barredBy, refusalOf } from './refusal.ts';
import { scannedScripts } from './scanned-scripts.ts';
import type { Activation, Snapshot } from './snapshot.ts';

/** Checks a skill as it is about to load: its files against their approval, its scan, revocations and policy. */
export async function checkSkill(context: Context, known: KnownSkill, earlier?: Snapshot): Promise<Activation> {
  clearLitter(known.folder, known.pin?.entry);
  // Stamped before it is read, so that a change in between is seen at the next call.
  const files = policyPaths(context, policyRoot(context));
  const stamp = stampOf(files);
  const examined = await examine(context, known, earlier);
  const { report, grant, unconfirmed, integrity } = examined;
  const manifest = readManifest(known.folder);
  const declared = earlier ? earlier.declared : report.allowedTools;
  const isNarrowed = declared?.some((tool) => !grant.tools?.includes(tool)) ?? true;
  const isReviewed = integrity.kind !== 'local' || integrity.approvedHere;
  const forbidding = examined.policy.flatMap(({ layer, path, forbiddenCapabilities }) =>
    forbiddenCapabilities ? { layer, path, forbiddenCapabilities } : [],
  );
  return {
    skill: {
      name: known.name,
      id: known.id,
      folder: portable(known.folder),
      notInstalled: known.mounted?.notInstalled,
      digest: earlier?.digest ?? report.digest,
      declared,
      disallowed: earlier ? earlier.disallowed : manifest?.disallowedTools,
      forks: manifest?.fields.context === 'fork',
      grant,
      approvedTools: isReviewed ? grant.tools : integrity.record.granted?.tools,
      cited: isReviewed ? citedHosts(examined) : undefined,
      limitsHosts: examined.policy.some(({ allowedHosts }) => allowedHosts),
      strict: grant.strictTools || isNarrowed || declared?.length === 0,
      paths: grantedPaths(context, grant),
      scripts: scannedScripts(context, examined),
      policy: { forbidding, files, stamp },
      unconfirmed,
      barred: earlier && barredBy(context, examined),
    },
    refusal: refusalOf(context, examined),
    autoruns: report.capabilities.some(runsAtLoad),
  };
}

function grantedPaths(context: Context, grant: Grant): ActiveSkill['paths'] {
  const project = resolve(foldersUpToGitRoot(context).at(-1)!);
  return capabilitiesOf(grant).flatMap(({ kind, value }) => {
    if ((kind !== 'read' && kind !== 'write') || value === dynamic) return [];
    const glob = locate(value, project, context.home).real;
    return [{ access: kind, glob, sensitive: placeOf(kind, value)?.class === 'sensitive' }];
  });
}

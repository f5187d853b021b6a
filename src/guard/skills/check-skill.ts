import { resolve } from 'node:path';
import { readManifest } from '../../agents/candidates.ts';
import { dynamic } from '../../grant/capability.ts';
import type { ActiveSkill } from '../../grant/decision/active-skill.ts';
import { capabilitiesOf, type Grant } from '../../grant/grant.ts';
import { placeOf } from '../../programs/places.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { runsAtLoad } from '../../trust/obstacles.ts';
import type { KnownSkill } from '../../trust/pins.ts';
import { locate, portable } from '../acts/locate.ts';
import { clearLitter } from './clear-litter.ts';
import { examine } from './examine.ts';
import { refusalOf } from './refusal.ts';
import type { Activation, Snapshot } from './snapshot.ts';

/** Checks a skill as it is about to load: its files against their approval, its scan, revocations and policy. */
export async function checkSkill(context: Context, known: KnownSkill, earlier?: Snapshot): Promise<Activation> {
  clearLitter(known.folder, known.pin?.entry);
  const examined = await examine(context, known, earlier);
  const { report, grant, unconfirmed } = examined;
  return {
    skill: {
      name: known.name,
      id: known.id,
      folder: portable(known.folder),
      digest: earlier?.digest ?? report.digest,
      declared: earlier ? earlier.declared : report.allowedTools,
      disallowed: earlier ? earlier.disallowed : readManifest(known.folder)?.disallowedTools,
      grant,
      paths: grantedPaths(context, grant),
      unconfirmed,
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

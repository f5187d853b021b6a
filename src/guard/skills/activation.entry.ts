import { basename } from 'node:path';
import { hasManifest } from '../../agents/candidates.ts';
import type { Context } from '../../settings/context.ts';
import { Pins, type KnownSkill } from '../../trust/pins.ts';
import { checkSkill } from './check-skill.ts';
import { findCopies } from './find.ts';
import { identify } from './identify.ts';
import { referencedSkills } from './referenced.ts';
import type { Activation, SkillReferences, Snapshot } from './snapshot.ts';

/** Finds and checks the skills that a hook has seen. The hook loads this, and with it the scanner, only then. */
export async function activate(context: Context, references: SkillReferences): Promise<Activation[]> {
  const pins = new Pins(context);
  const activations = new Map<string, Activation>();
  for (const { path, name, withheldText } of await referencedSkills(context, references)) {
    const known = await labelled(context, pins, identify(context, pins, path, name));
    if (activations.has(known.folder)) continue;
    const activation = await checkSkill(context, known);
    if (known.outer) activation.refusal ??= (await checkSkill(context, known.outer)).refusal;
    activations.set(known.folder, { ...activation, withheldText });
  }
  return [...activations.values()];
}

/** The same skill after its grant may have changed. One that has gone keeps what it had. */
export async function refresh(context: Context, earlier: Snapshot): Promise<Snapshot> {
  if (!hasManifest(earlier.folder)) return earlier;
  const known = identify(context, new Pins(context), earlier.folder, basename(earlier.name));
  return (await checkSkill(context, { ...known, name: earlier.name }, earlier)).skill;
}

/** Messages name a skill as `skillmoat grant` would find it: by its folder, where its name means another skill. */
async function labelled(context: Context, pins: Pins, known: KnownSkill): Promise<KnownSkill> {
  if (known.mounted) return known;
  const [meant] = await findCopies(context, known.name, pins);
  return meant?.id === known.id ? known : { ...known, name: known.folder };
}

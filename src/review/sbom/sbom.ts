import { randomUUID } from 'node:crypto';
import { usageError } from '../../error.ts';
import { notablePrerequisites } from '../../install/needs/machine/check-prerequisites.ts';
import { packageVersion } from '../../package.ts';
import type { Context } from '../../settings/context.ts';
import { byteOrder, sortedUnique } from '../../text/order.ts';
import type { Bill } from './bill.ts';
import { prerequisiteComponent, propertiesOf, skillComponent, skillRef, type Component } from './component.ts';

export interface SbomOptions {
  /** The user's skills, with those of their account, in place of the project's. */
  global?: boolean;
  /** The approved skills of the team's directory. */
  team?: boolean;
}

/** A CycloneDX 1.6 document. */
export interface Sbom {
  $schema: string;
  bomFormat: 'CycloneDX';
  specVersion: '1.6';
  serialNumber: string;
  version: 1;
  metadata: { timestamp: string; tools: { components: Omit<Component, 'bom-ref'>[] }; component: Component };
  components: Component[];
  dependencies: { ref: string; dependsOn: string[] }[];
}

/**
 * A bill of materials: each skill with its source, digest, licence, signer, patch and needs.
 *
 * @example const { components } = await sbom(context, { global: true });
 */
export async function sbom(context: Context, { global, team }: SbomOptions = {}): Promise<Sbom> {
  if (global && team)
    throw usageError("a bill of materials is the user's or the team's; pass only one of -g and --team");
  return toCycloneDx(
    team
      ? await (await import('./team-bill.ts')).teamBill(context)
      : await (await import('./installed-bill.ts')).installedBill(context, global),
  );
}

function toCycloneDx({ kind, name, skills }: Bill): Sbom {
  const [components, needed] = [new Map<string, Component>(), new Map<string, Component>()];
  const names = new Set(skills.map((skill) => skill.name));
  const asked: string[] = [];
  const dependencies: Sbom['dependencies'] = [];
  for (const skill of skills.toSorted((a, b) => byteOrder(a.name, b.name))) {
    const { bundle, report, entry } = skill;
    // Two agents' folders can each hold a hand-written skill of one name.
    let ref = skillRef(skill.name);
    for (let copy = 2; components.has(ref); copy++) ref = `${skillRef(skill.name)}#${copy}`;
    components.set(ref, skillComponent(skill, ref));
    if (!entry?.dependency) asked.push(ref);
    const prerequisites =
      bundle && report ? notablePrerequisites(bundle, report.capabilities).map(prerequisiteComponent) : [];
    for (const component of prerequisites) needed.set(component['bom-ref'], component);
    const others = (entry?.needs ?? []).filter((other) => names.has(other)).map(skillRef);
    dependencies.push({ ref, dependsOn: sortedUnique([...others, ...prerequisites.map((each) => each['bom-ref'])]) });
  }
  return {
    $schema: 'http://cyclonedx.org/schema/bom-1.6.schema.json',
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    serialNumber: `urn:uuid:${randomUUID()}`,
    version: 1,
    metadata: {
      timestamp: new Date().toISOString(),
      tools: { components: [{ type: 'application', name: 'skillmoat', version: packageVersion() }] },
      component: { type: 'application', 'bom-ref': kind, name, properties: propertiesOf({ scope: kind }) },
    },
    components: [...components.values(), ...sortedUnique(needed.keys()).map((ref) => needed.get(ref)!)],
    dependencies: [{ ref: kind, dependsOn: asked }, ...dependencies],
  };
}

import { SkillCatalogError, skillEntry, type Skill, type SkillSource } from '@modelcontextprotocol/server/ext/skills';
import type { CatalogSkill } from '../catalog/catalog.ts';
import { segmentsOf } from '../guard/acts/served-skill.ts';
import { Pins } from '../guard/skills/identify.ts';
import type { Context } from '../settings/context.ts';
import { fileOf } from '../skill/bundle.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { byteOrder } from '../text/order.ts';
import type { NamedSkills } from './named-skills.ts';
import { openOrWarn, textOf, uriOf, type ServedSkill } from './served-skills.ts';

const pageSize = 100;

/** The catalog as the skills extension sees it. Each request reads the disk, so a change shows at once. */
export function skillSource(context: Context, named: NamedSkills): SkillSource {
  /** The names that the listing in progress goes through, in order. */
  let listed: string[] = [];

  async function find(name: string): Promise<CatalogSkill | undefined> {
    return (await named.known(name)) ?? (await named.catalog()).skills.find((each) => each.name === name);
  }

  async function open(uri: string): Promise<(ServedSkill & { path: string }) | undefined> {
    const [name = '', ...path] = segmentsOf(uri);
    const skill = await find(name);
    const served = skill && (await openOrWarn(context, skill));
    return served && { ...served, path: path.join('/') };
  }

  return {
    // The cursor is the last name sent, which still means something after skills come or go.
    async list({ cursor = '' }) {
      if (!cursor || listed.length === 0)
        listed = (await named.catalog()).skills.map(({ name }) => name).sort(byteOrder);
      const rest = listed.filter((name) => byteOrder(name, cursor) > 0);
      const skills: Skill[] = [];
      const pins = new Pins(context);
      for (const name of rest.slice(0, pageSize)) {
        const skill = await find(name);
        const entry = skill && (await entryOf(context, await openOrWarn(context, skill, pins)));
        if (entry) skills.push(entry);
      }
      return { skills, nextCursor: rest.length > pageSize ? rest[pageSize - 1] : undefined };
    },

    async get(uri) {
      const served = await open(uri);
      return served?.path === manifestName ? entryOf(context, served) : undefined;
    },

    async read(uri) {
      const served = await open(uri);
      const file = served && fileOf(served.bundle, served.path);
      if (!file) return undefined;
      const text = textOf(file.bytes);
      if (text === undefined) return { bytes: file.bytes, mimeType: 'application/octet-stream' };
      return { text, mimeType: file.path.endsWith('.md') ? 'text/markdown' : 'text/plain' };
    },

    async listResources() {
      const resources = [];
      const pins = new Pins(context);
      for (const skill of (await named.catalog()).skills) {
        const { name, description } = skill;
        if (await openOrWarn(context, skill, pins))
          resources.push({ uri: uriOf(name), name, description, mimeType: 'text/markdown' });
      }
      return resources;
    },
  };
}

/** Hosts check an entry against the specification, so a skill that bends it is offered through the tools only. */
async function entryOf(context: Context, served: ServedSkill | undefined): Promise<Skill | undefined> {
  if (!served) return undefined;
  try {
    return await skillEntry(
      served.skill.name,
      Object.fromEntries(served.bundle.files.map(({ path, bytes }) => [path, bytes])),
    );
  } catch (error) {
    if (!(error instanceof SkillCatalogError)) throw error;
    context.warn(`${served.skill.name} is left to the load_skill tool: ${error.problems[0]?.message}`);
    return undefined;
  }
}

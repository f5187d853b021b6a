import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { SkillCatalogError, skillEntry, type Skill, type SkillSource } from '@modelcontextprotocol/server/ext/skills';
import { SkillmoatError } from '../error.ts';
import { textOf } from '../files/text-of.ts';
import { segmentsOf } from '../guard/acts/served-skill.ts';
import type { Context } from '../settings/context.ts';
import { fileOf } from '../skill/bundle.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { byteOrder } from '../text/order.ts';
import { Pins } from '../trust/pins.ts';
import { conformingManifest } from './conforming.ts';
import { type NamedSkills, openSkill, unlessUnserved, uriOf, type ServedSkill } from './served-skills.ts';

const pageSize = 100;

/** The catalog as the skills extension sees it. Each request reads the disk, so a change shows at once. */
export function skillSource(context: Context, named: NamedSkills): SkillSource {
  /** The names that the listing in progress goes through, in order. */
  let listed: string[] = [];

  /** Answers a request for one address. The client hears why a skill is not served. */
  async function answer<T>(uri: string, respond: (served: ServedSkill, path: string) => Promise<T | undefined>) {
    const [name = '', ...path] = segmentsOf(uri);
    return unlessUnserved(
      context,
      name,
      async () => {
        const skill = await named.require(name);
        return skill.name === name ? respond(await openSkill(context, skill), path.join('/')) : undefined;
      },
      (reason) => {
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, reason, { uri });
      },
    );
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
        const entry = await unlessUnserved(context, name, async () =>
          entryOf(context, await openSkill(context, await named.require(name), pins)),
        );
        if (entry) skills.push(entry);
      }
      return { skills, nextCursor: rest.length > pageSize ? rest[pageSize - 1] : undefined };
    },

    get: (uri) => answer(uri, async (served, path) => (path === manifestName ? entryOf(context, served) : undefined)),

    read: (uri) =>
      answer(uri, async (served, path) => {
        const { bytes } =
          (path === manifestName ? await conformingManifest(served) : fileOf(served.bundle, path)) ?? {};
        if (!bytes) return undefined;
        const text = textOf(bytes);
        if (text === undefined) return { bytes, mimeType: 'application/octet-stream' };
        return { text, mimeType: path.endsWith('.md') ? 'text/markdown' : 'text/plain' };
      }),

    async listResources() {
      const resources = [];
      const pins = new Pins(context);
      for (const skill of (await named.catalog()).skills) {
        const { name, description } = skill;
        if (await unlessUnserved(context, name, () => openSkill(context, skill, pins)))
          resources.push({ uri: uriOf(name), name, description, mimeType: 'text/markdown' });
      }
      return resources;
    },
  };
}

/** One that cannot be made to fit the specification is offered through the tools only. */
async function entryOf(context: Context, served: ServedSkill): Promise<Skill> {
  const { name } = served.skill;
  const { bytes, bent, unfit } = await conformingManifest(served);
  const leftOut = (reason = '') => new SkillmoatError('unfit_skill', `only the load_skill tool offers it: ${reason}`);
  if (unfit) throw leftOut(unfit);
  if (bent) context.warn(`${name} is served with its frontmatter written anew: ${bent}`);
  const files = Object.fromEntries(served.bundle.files.map((file) => [file.path, file.bytes]));
  return skillEntry(name, { ...files, [manifestName]: bytes }).catch((error: unknown) => {
    throw error instanceof SkillCatalogError ? leftOut(error.problems[0]?.message) : error;
  });
}

import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { activationText } from '../catalog/activation.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { searchCatalog } from '../catalog/search.ts';
import { SkillmoatError } from '../error.ts';
import { textOf } from '../files/text-of.ts';
import type { Context } from '../settings/context.ts';
import { fileOf, manifestBytes } from '../skill/bundle.ts';
import { manifestName, parseManifest } from '../skill/manifest/manifest.ts';
import { oneLine } from '../text/printable.ts';
import { listSome } from '../text/wording.ts';
import { Pins } from '../trust/pins.ts';
import { type NamedSkills, openSkill, unlessUnserved, uriOf, type ServedSkill } from './served-skills.ts';

const annotations = { readOnlyHint: true, openWorldHint: false };

/** The same skills for a client that lacks the skills extension. */
export function registerTools(server: McpServer, context: Context, named: NamedSkills): void {
  server.registerTool(
    'search_skills',
    {
      title: 'Search skills',
      description:
        'Finds installed skills: instructions for particular tasks. Search before a specialised task, then call load_skill.',
      inputSchema: z.object({
        query: z.string().max(1000).default('').describe('Words for the task. Leave it empty to list skills.'),
        limit: z.number().int().min(1).max(100).default(10),
      }),
      annotations,
    },
    async ({ query, limit }) => searchSkills(context, await named.catalog(), query, limit),
  );
  server.registerTool(
    'load_skill',
    {
      title: 'Load a skill',
      description: "Returns a skill's instructions and the names of its files or, given a path, one of those files.",
      inputSchema: z.object({
        name: z.string().max(256),
        path: z.string().max(4096).optional().describe('A file of the skill, such as references/forms.md.'),
        arguments: z.string().max(100_000).default('').describe('Arguments for the skill, if it takes any.'),
      }),
      annotations,
    },
    async (input) => loadSkill(await openSkill(context, await named.require(input.name)), input.path, input.arguments),
  );
}

async function searchSkills(context: Context, catalog: Catalog, query: string, limit: number): Promise<CallToolResult> {
  const offered = catalog.skills.filter((skill) => skill.modelInvocable);
  const skills = [];
  const pins = new Pins(context);
  for (const skill of query.trim() ? searchCatalog(offered, query).map(({ item }) => item) : offered) {
    if (skills.length === limit) break;
    const { name, description, origin } = skill;
    if (await unlessUnserved(context, name, () => openSkill(context, skill, pins)))
      skills.push({ name, description: oneLine(description, 1024), origin, uri: uriOf(name) });
  }
  const text = skills.map(({ name, description }) => `- ${name}: ${description}`).join('\n') || 'No skill matches.';
  return { content: [{ type: 'text', text }], structuredContent: { skills } };
}

function loadSkill({ skill, bundle }: ServedSkill, path: string | undefined, args: string): CallToolResult {
  if (!skill.modelInvocable) throw new SkillmoatError('user_only', `only the user can start ${skill.name}`);
  const others = bundle.files.map((file) => file.path).filter((each) => each !== manifestName);

  if (path === undefined) {
    const manifest = parseManifest(manifestBytes(bundle));
    const instructions = activationText({ ...skill, manifest }, args);
    const files = others.length > 0 ? `\n\nFiles of this skill, to load by path: ${listSome(others, 100)}` : '';
    return { content: [{ type: 'text', text: instructions + files }] };
  }
  const file = fileOf(bundle, path.replace(/^\.\//, ''));
  if (!file)
    throw new SkillmoatError(
      'file_not_found',
      `${skill.name} has no such file; it has ${listSome([manifestName, ...others], 30)}`,
    );
  const text = textOf(file.bytes);
  if (text !== undefined) return { content: [{ type: 'text', text }] };
  const resource = { uri: uriOf(skill.name, file.path), blob: Buffer.from(file.bytes).toString('base64') };
  return { content: [{ type: 'resource', resource }] };
}

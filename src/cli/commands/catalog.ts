import { catalogReader, type CatalogSkill } from '../../catalog/catalog.ts';
import { availableSkillsBlock } from '../../catalog/prompt.ts';
import { usageError } from '../../error.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { catalogView } from '../views/catalog.ts';

export const command = defineCommand({
  details:
    'Without --agent, shows the catalog that runs, the bridge and MCP share: project, then user, then bundled. ' +
    'Token costs are estimates: LISTING is spent in every conversation, BODY each time the skill is used.',
  options: {
    agent: { type: 'text', short: 'a', value: 'ID', help: 'Show what this agent really loads' },
    prompt: { type: 'switch', help: 'Print the <available_skills> block for a system prompt' },
    json,
  },
  run({ context, flags }) {
    if (flags.agent === '*') throw usageError('`catalog` shows one agent', 'run `skillmoat doctor` to see them all');
    return catalogReader(context)({ agent: flags.agent });
  },
  view: (catalog, { context, flags }) =>
    flags.prompt ? availableSkillsBlock(catalog.skills) : catalogView(context, catalog),
  json: (catalog, { flags }) => ({
    ...catalog,
    skills: catalog.skills.map(withoutManifest),
    excluded: catalog.excluded.map(withoutManifest),
    prompt: flags.prompt ? availableSkillsBlock(catalog.skills) : undefined,
  }),
});

const withoutManifest = (skill: CatalogSkill) => ({ ...skill, manifest: undefined });

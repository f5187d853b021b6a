import { dirname } from 'node:path';
import type { CatalogSkill, Catalog } from '../../catalog/catalog.ts';
import { availableSkillsBlock } from '../../catalog/prompt.ts';
import { explainCatalog } from '../../catalog/unread.ts';
import { usageError } from '../../error.ts';
import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { displayName } from '../views/labels.ts';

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
    return explainCatalog(context, { agent: flags.agent });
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

function catalogView(context: Context, { agent, skills, excluded, tokens, budget }: Catalog): string {
  const short = (path: string) => shortPath(context, path);
  const notes = (skill: CatalogSkill) =>
    [
      ...(skill.bridged ? ['over the bridge'] : []),
      ...skill.shadows.map((path) => `shadows ${short(path)}`),
      ...(skill.modelInvocable ? [] : ['only when you ask']),
      ...(skill.awaitsFiles ? [`unknown to the agent until it touches ${oneLine(skill.awaitsFiles, 60)}`] : []),
      ...(skill.userInvocable ? [] : ['no slash command']),
      ...skill.warnings.map((warning) => style.yellow(oneLine(warning))),
    ].join('; ');
  const rows = skills.map((skill) => [
    style.bold(oneLine(skill.name, 48)),
    skill.fromAccount ? 'account' : skill.origin,
    String(skill.tokens.listing).padStart(7),
    String(skill.tokens.body).padStart(6),
    style.dim(skill.origin === 'bundled' ? '-' : short(dirname(skill.path))),
    notes(skill),
  ]);
  const left = excluded.map(({ name, origin, status, path, reason = '' }) => [
    (status === 'rejected' ? style.red : style.yellow)(status),
    origin === 'bundled' ? `the bundled ${name}` : short(path),
    oneLine(reason.replaceAll(`${context.cwd}/`, '').replaceAll(`${context.home}/`, '~/')),
  ]);

  const who = agent ? `${displayName(agent)} loads` : 'Runs and MCP can use';
  const limit = budget ? ` of a budget of ${budget.toLocaleString('en')}` : '';
  const cost = rows.length > 0 ? `; listing them costs about ${count(tokens, 'token')}${limit}` : '';
  return [
    `${who} ${count(skills.length, 'skill')} here${cost}.`,
    rows.length > 0 && table([['NAME', 'ORIGIN', 'LISTING', '  BODY', 'FOLDER'].map(style.dim), ...rows]),
    left.length > 0 && `${style.bold('Not loaded')}\n${table(left, '  ')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

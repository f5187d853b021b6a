import { dirname } from 'node:path';
import type { Catalog, CatalogSkill } from '../../catalog/catalog.ts';
import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { displayName } from './labels.ts';

export function catalogView(context: Context, { agent, skills, excluded, tokens, budget }: Catalog): string {
  const short = (path: string) => shortPath(context, path);
  const notes = (skill: CatalogSkill) =>
    [
      ...(skill.bridged ? ['over the bridge'] : []),
      ...skill.shadows.map((path) => `shadows ${short(path)}`),
      ...(skill.modelInvocable ? [] : ['only when you ask']),
      ...(skill.userInvocable ? [] : ['no slash command']),
      ...skill.warnings.map((warning) => style.yellow(oneLine(warning))),
    ].join('; ');
  const rows = skills.map((skill) => [
    style.bold(oneLine(skill.name, 48)),
    skill.origin,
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

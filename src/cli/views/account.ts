import { shortPath } from '../../files/short-path.ts';
import type { AccountSkill } from '../../protocol/account.ts';
import { upstreamLabel } from '../../protocol/provenance.ts';
import type { Context } from '../../settings/context.ts';
import type { Synced } from '../../team/account/sync.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { count, formatBytes } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';

export const emptyAccount = 'Your account has no skills. Add some with `skillmoat account sync`.';

export function accountView(skills: readonly AccountSkill[]): string {
  if (skills.length === 0) return emptyAccount;
  const room = Math.max(screenWidth() - skills.reduce((most, { name }) => Math.max(most, name.length), 0) - 42, 30);
  return table(
    skills.map(({ name, version, createdAt, fileCount, size, description, upstream }) => [
      style.bold(oneLine(name)),
      `v${version}`,
      style.dim(createdAt.slice(0, 10)),
      style.dim(`${count(fileCount, 'file')}, ${formatBytes(size)}`),
      oneLine(upstream ? `From ${upstreamLabel(upstream)}. ${description}` : description, room),
    ]),
  );
}

const colours = {
  new: style.green,
  changed: style.cyan,
  behind: style.dim,
  conflict: style.red,
  duplicate: style.dim,
  invalid: style.yellow,
  failed: style.red,
};

/** A line for each skill that is uploaded or cannot be, then the totals. */
export function syncView(context: Context, skills: readonly Synced[]): string {
  if (skills.length === 0) return "There are no skills in this project's or your own agent folders.";
  const rows = skills.flatMap(({ name, path, status, reason }) => {
    if (status === 'unchanged' || status === 'provisioned') return [];
    const row = [colours[status](status), style.bold(oneLine(name, 64)), shortPath(context, path)];
    return reason ? [row, ['', '', style.dim(oneLine(reason, 300))]] : [row];
  });
  const totals = [...groupBy(skills, ({ status }) => status)].map(([status, all]) => `${all.length} ${status}`);
  const sent = skills.filter(({ status, version }) => status !== 'unchanged' && version !== undefined).length;
  const summary = `${totals.join(', ')}.${sent > 0 ? ` Uploaded ${count(sent, 'skill')}.` : ''}`;
  return [table(rows), summary].filter(Boolean).join('\n');
}

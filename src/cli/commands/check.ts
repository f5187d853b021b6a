import { shortPath } from '../../files/short-path.ts';
import { check, type Checked } from '../../install/commands/check.ts';
import { recursively, type InProject } from '../../install/commands/recursive.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { oneLine } from '../../text/printable.ts';
import { count, listSome } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { json, recursive, scopeOptions } from '../options.ts';
import { style } from '../terminal/style.ts';
import { byProject } from '../views/by-project.ts';

export const command = defineCommand({
  usage: '[NAME...]',
  details:
    'Exits 1 for a local change, a stale copy of a folder, an update, a moved tag, an unpinned skill, one that is revoked or that policy refuses, or a source that cannot be reached.',
  options: {
    ...scopeOptions,
    recursive,
    offline: { type: 'switch', help: 'Compare the disk with the lock and with source folders, and ask no server' },
    json,
  },
  run: ({ context, args, flags }) => recursively(check)(context, { ...flags, skills: args, localOnly: flags.offline }),
  view: byProject((skills: InProject<Checked>[], { context, flags }) => {
    if (skills.length === 0) return 'No skills are locked here.';
    const failing = skills.filter(({ ok }) => !ok).length;
    const reports = skills.flatMap((skill) => {
      const lines = linesFor(context, skill);
      return lines.length > 0 ? [style.bold(oneLine(skill.name)), ...lines.map((line) => `  ${line}`)] : [];
    });
    const anyPinned = skills.some(({ upstream }) => upstream?.state === 'pinned');
    const currency = flags.offline ? '' : `, and up to date${anyPinned ? ' or pinned to a commit' : ''}`;
    const allWell = `${count(skills.length, 'skill')} checked: as locked${currency}.`;
    return [
      ...reports,
      failing > 0 ? `${count(skills.length, 'skill')} checked, ${failing} with something to look at.` : allWell,
    ].join('\n');
  }),
  exitCode: (skills) => (skills.every(({ ok }) => ok) ? 0 : 1),
});

function linesFor(
  context: Context,
  { name, scope, status, places, upstream, stale, brokenPatch, refusals, project }: InProject<Checked>,
): string[] {
  const isNested = project !== undefined && project !== findProjectRoot(context);
  const where = isNested ? ` in ${oneLine(shortPath(context, project))}` : '';
  const run = (...words: string[]) => style.dim(`run \`${scopedCommand(scope, ...words)}\`${where}`);
  const { state = 'current', commit, message = '', newerTags = [] } = upstream ?? {};
  return [
    status === 'unpinned' && `${style.yellow('unpinned')}: the lock has no digest for it; ${run('install')}`,
    ...places.flatMap((place) =>
      place.status === 'missing'
        ? `${style.red('missing')} ${shortPath(context, place.path)}; ${run('install')}`
        : (place.files ?? [{ path: '', change: 'modified' }]).map(
            ({ path, change }) =>
              `${style.yellow(change === 'mode' ? 'modified (execute bit)' : change)} ${shortPath(context, place.path)}/${oneLine(path)}`,
          ),
    ),
    brokenPatch !== undefined && `${style.red('patch')}: ${oneLine(brokenPatch)}`,
    stale === true && `${style.yellow('stale')}: agents load an older copy of its folder; ${run('update', name)}`,
    state === 'update' &&
      !stale &&
      `${style.cyan('update available')}${commit ? ` at ${commit.slice(0, 7)}` : ''}; ${run('diff', name)}`,
    !['current', 'pinned', 'update'].includes(state) &&
      !(state === 'refused' && refusals.length > 0) &&
      `${style.red(state.replace('-', ' '))}: ${oneLine(message)}${state === 'vanished' ? `; to drop it, ${run('remove', name)}` : ''}`,
    newerTags.length > 0 && `newer tags: ${oneLine(listSome(newerTags, 3))}; ${run('update', name, '--latest')}`,
    ...refusals.map((refusal) => `${style.red('refused')}: ${oneLine(refusal)}`),
  ].filter((line) => line !== false);
}

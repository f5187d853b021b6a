import { readlinkSync, unlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { entriesOf, targetOf } from '../agents/candidates.ts';
import { realPath } from '../files/read.ts';
import { shortPath } from '../files/short-path.ts';
import { check } from '../install/commands/check.ts';
import { settledLock } from '../install/transaction/transaction.ts';
import { isPinned } from '../project/lock-entry.ts';
import type { Lock } from '../project/lock-file.ts';
import { Placements } from '../project/placements.ts';
import type { Scope } from '../project/scope.ts';
import { scopedCommand } from '../project/scoped-command.ts';
import type { Context } from '../settings/context.ts';
import { folderName } from '../skill/names.ts';
import { listSome } from '../text/wording.ts';
import { integrityOf } from '../trust/integrity.ts';
import { Pins } from '../trust/pins.ts';
import { pathWord, type Problem } from './problem.ts';

/** Where the disk and a scope's lock disagree, and links that lead nowhere. It asks no source. */
export async function installProblems(context: Context, scope: Scope): Promise<Problem[]> {
  const lock = await settledLock(context, scope);
  const locked = [...lock.skills.keys()];
  return [
    ...(locked.length > 0 ? await drift(context, scope, locked) : []),
    ...outdatedPlaces(context, scope, lock),
    ...brokenLinks(context, scope, locked),
  ];
}

async function drift(context: Context, scope: Scope, locked: string[]): Promise<Problem[]> {
  const global = scope.kind === 'global';
  const run = (...words: string[]) => scopedCommand(scope.kind, ...words);
  context.progress(`Checking ${shortPath(context, scope.lockPath)}`);
  const checked = await check({ ...context, offline: true }, { global, project: !global, localOnly: true });
  const named = (status: string) => checked.filter((skill) => skill.status === status).map(({ name }) => name);
  const problems: Problem[] = [];
  const pins = new Pins(context, global);

  for (const { name, status, places, refusals, brokenPatch } of checked) {
    const place = places.find((each) => each.status === 'modified');
    if (status === 'modified' && place && refusals.length === 0) {
      const files = place.files?.length
        ? ` (${listSome(
            place.files.map(({ path }) => path),
            3,
          )})`
        : '';
      const message = `${shortPath(context, place.path)} differs from its lock${files}`;
      const undo = run('install', '--discard');
      const fix = `to keep the change, ${run('patch', name)}; to undo it, ${undo}`;
      const known = pins.at(place.path, name);
      const found = { code: 'modified', path: place.path };
      problems.push(
        known && integrityOf(context, known).approvedHere
          ? {
              ...found,
              level: 'note',
              message: `${message}, as approved on this machine`,
              fix: `to undo the change, ${undo}`,
            }
          : { ...found, level: 'error', message, fix },
      );
    }
    if (brokenPatch)
      problems.push({
        code: 'broken-patch',
        level: 'error',
        message: `${name}: ${brokenPatch}`,
        fix: `${run('patch', name)} # records the installed copy; with --apply, takes the file`,
      });
    for (const refusal of status === 'unmanaged' ? [] : refusals)
      problems.push({
        code: 'refused',
        level: 'error',
        message: `${name}: ${refusal}`,
        fix: run('remove', name),
      });
  }

  const missing = new Set(named('missing'));
  const repair = restoringAllBut(
    context,
    scope,
    locked.filter((name) => !missing.has(name)),
  );
  for (const { name, places } of checked.filter(({ status }) => status === 'missing')) {
    const path = places[0]?.path;
    const message = `${name} is in the lock, but missing${path ? ` from ${shortPath(context, dirname(path))}` : ''}`;
    problems.push({ code: 'missing', level: 'error', path, message, fix: run('install'), repair });
  }

  const unpinned = named('unpinned');
  if (unpinned.length > 0) {
    const message = `unpinned in ${shortPath(context, scope.lockPath)}, so a restore may bring other files: ${listSome(unpinned, 5)}`;
    problems.push({
      code: 'unpinned',
      level: 'warning',
      path: scope.lockPath,
      message,
      fix: run('install'),
    });
  }
  return problems;
}

function outdatedPlaces(context: Context, scope: Scope, { skills }: Lock): Problem[] {
  const placements = new Placements(context, scope);
  const found = [...skills].map(([name, entry]) => ({
    name,
    paths: isPinned(entry) ? placements.outdated(name, entry) : [],
  }));
  const repair = restoringAllBut(
    context,
    scope,
    found.flatMap(({ name, paths }) => (paths.length > 0 ? [] : name)),
  );
  const fix = scopedCommand(scope.kind, 'install');
  return found.flatMap(({ paths }) =>
    paths.map((path): Problem => {
      const message = `${shortPath(context, path)} is installed in a way that its agent ignores or warns of`;
      return { code: 'outdated-place', level: 'warning', path, message, fix, repair };
    }),
  );
}

function restoringAllBut(context: Context, { kind }: Scope, exclude: string[]): Problem['repair'] {
  return async () => {
    const { restore } = await import('../install/commands/restore.ts');
    const outcomes = await restore(context, {
      global: kind === 'global',
      keepDropped: true,
      unattended: true,
      exclude,
    });
    for (const { name, reason, heldBack } of outcomes)
      if (heldBack) context.warn(`${name} was not restored: ${reason}`);
  };
}

/** Only a link into the shared folder is ours to delete: another may lead to a disk that is not mounted. */
function brokenLinks(context: Context, scope: Scope, locked: string[]): Problem[] {
  const placements = new Placements(context, scope);
  const restorable = new Set(locked.map(folderName));
  return [...new Set([...placements.everyFolder().keys()].map(realPath))].flatMap((folder) =>
    entriesOf(folder).flatMap((entry): Problem[] => {
      const path = join(folder, entry.name);
      if (!entry.isSymbolicLink() || targetOf(path)) return [];
      const target = readlinkSync(path);
      const isOurs = realPath(dirname(resolve(folder, target))) === placements.sharedFolder;
      if (isOurs && restorable.has(entry.name)) return [];
      const message = `${shortPath(context, path)} is a broken link to ${target}`;
      const repair = isOurs ? () => unlinkSync(path) : undefined;
      return [{ code: 'broken-link', level: 'warning', path, message, fix: `rm ${pathWord(context, path)}`, repair }];
    }),
  );
}

import type { Dirent } from 'node:fs';
import { sep } from 'node:path';
import type { BridgedSkill, Listing, ListRequest } from '../../mod/hooks/messages.ts';
import { childCandidates, entriesOf, mayBeFolder, targetOf } from '../agents/candidates.ts';
import { claudeRoots } from '../agents/claude-code/catalog.ts';
import { claudeSettingsPaths } from '../agents/claude-code/settings.ts';
import type { Root } from '../agents/loader.ts';
import { bridgedCatalog, bridgedRoots } from '../catalog/bridged.ts';
import type { Context } from '../settings/context.ts';
import { argumentHintOf } from '../skill/manifest/arguments.ts';
import { manifestName, type Manifest } from '../skill/manifest/manifest.ts';
import { oneLine } from '../text/printable.ts';
import { keptManifests } from './kept-manifests.ts';
import { listingText, mostListed } from './listing-text.ts';

/** A brief listing reads this many folders, which leaves room for some that the model is not told of. */
const mostReadBriefly = 250;
const [longestDescription, longestHint] = [160, 200];

interface Folder {
  root: Root;
  entry: Dirent;
}

export async function listBridged(context: Context, request: ListRequest): Promise<Listing> {
  const { options, announced, withCommands, brief } = request;
  const roots = bridgedRoots(context, options);
  // Each thing is stamped before it is read, so that a change made meanwhile shows as one.
  const own = claudeRoots(context).map(({ path }) => path);
  const places = statsOf([...claudeSettingsPaths(context, context.cwd), ...roots.map(({ path }) => path), ...own]);
  // A link in `.claude/skills` is not followed: its folder's own time shows that it came or went.
  const native = own.flatMap((path) =>
    entriesOf(path).flatMap((entry) => (entry.isDirectory() ? [path, entry.name, manifestName].join(sep) : [])),
  );
  const folders = roots.flatMap((root) =>
    entriesOf(root.path).flatMap((entry) => (mayBeFolder(entry) ? { root, entry } : [])),
  );

  const read = async (chosen: Folder[]) => {
    const paths = chosen.map(({ root, entry }) => [root.path, entry.name, manifestName].join(sep));
    const inputs = statsOf([...native, ...paths]);
    const manifests = keptManifests(context, chosen === folders ? 'all' : 'brief', inputs);
    const entriesIn = ({ path }: Root) => chosen.filter(({ root }) => root.path === path).map(({ entry }) => entry);
    const candidates = (root: Root) => childCandidates(root, entriesIn(root));
    const { skills, excluded } = await bridgedCatalog(context, options, { manifestIn: manifests.read, candidates });
    manifests.save();
    return { inputs, skills, excluded, offered: skills.filter(({ modelInvocable }) => modelInvocable) };
  };
  // An earlier folder wins a name, so what the first ones hold does not depend on the rest.
  const first = brief && folders.length > mostReadBriefly ? await read(folders.slice(0, mostReadBriefly)) : undefined;
  const isEnough = first !== undefined && first.offered.length > mostListed;
  const { inputs, skills, excluded, offered } = isEnough ? first : await read(folders);
  const unread = isEnough ? folders.slice(mostReadBriefly) : [];

  const told = new Set(announced);
  const untold = offered.filter(({ name, aliases }) => ![name, ...aliases].some((each) => told.has(each)));
  const unlisted = new Set(offered.slice(mostListed).map(({ path }) => path + sep + manifestName));
  return {
    skills: skills.map(({ name, aliases, manifest, userInvocable, bridged }) => ({
      name,
      aliases,
      command: withCommands && userInvocable && bridged !== 'instead' ? commandOf(manifest) : undefined,
      takesOver: bridged === 'instead' || undefined,
    })),
    builtIn: excluded.flatMap(({ name, builtIn, origin }) => (builtIn && origin !== 'bundled' ? name : [])),
    unread: unread.map(({ entry }) => entry.name),
    text:
      untold.length > 0
        ? listingText(
            untold,
            unread.map(({ root }) => root.path),
            options.interceptSkillTool,
          )
        : '',
    roots: roots.map(({ path }) => path),
    // The mod checks every stamp at each start, so a skill that the model is not told of goes without.
    stamps: [...places, ...inputs]
      .filter(([path]) => !unlisted.has(path))
      .map(([path, stats]) => [path, Math.floor(stats?.mtimeMs ?? 0)]),
  };
}

const statsOf = (paths: string[]) => new Map(paths.map((path) => [path, targetOf(path)]));

function commandOf(manifest: Manifest): BridgedSkill['command'] {
  return {
    description: oneLine((manifest.description ?? '').slice(0, longestDescription + 1), longestDescription),
    argumentHint: oneLine(argumentHintOf(manifest) ?? '', longestHint) || undefined,
  };
}

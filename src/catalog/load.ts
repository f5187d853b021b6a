import { basename, dirname, sep } from 'node:path';
import { readManifest, readManifestText } from '../agents/candidates.ts';
import type { FoundFolder, Loader } from '../agents/loader.ts';
import { realPath } from '../files/read.ts';
import { manifestName, parseManifest } from '../skill/manifest/manifest.ts';
import { groupBy } from '../text/order.ts';
import { winnerAmong } from './account-skills.ts';
import { estimateTokens, type Catalog, type CatalogSkill } from './model.ts';

/** Reads every skill that a loader sees and settles which of each name wins. Real paths that are `known` are passed over. */
export function loadCatalog(loader: Loader, known: Iterable<string> = []): Catalog {
  const seen = new Set(known);
  const all: CatalogSkill[] = [];
  for (const candidate of loader.roots.flatMap((root) => loader.candidates(root))) {
    const real = candidate.realPath ?? realPath(candidate.path);
    // One skill that is reached by two paths is still one skill.
    if (seen.has(real)) continue;
    if (!candidate.unseen) seen.add(real);
    all.push(loadSkill(loader, candidate, real));
  }

  const contenders = all.filter(({ status }) => status === 'loaded' || (status === 'disabled' && !loader.clashWarning));
  for (const [name, group] of groupBy(contenders, (skill) => skill.name)) {
    if (group.length === 1) continue;
    const areCopies = loader.picksAtRandom && new Set(group.map(({ path }) => readManifestText(path))).size === 1;
    if (loader.clashWarning && !areCopies)
      for (const skill of group)
        skill.warnings.push((skill.clash = loader.clashWarning(name, inWords(winnerAmong(group)))));
    else {
      const winner = loader.isShared ? winnerAmong(group) : group[0];
      for (const skill of group) if (skill !== winner) shadow(winner, skill);
    }
  }
  return { ...catalogOf(all), budget: loader.budget };
}

function inWords({ origin, fromAccount, path }: CatalogSkill): string {
  const folder = dirname(path).split(sep).slice(-2).join('/');
  return `the ${fromAccount ? 'account' : origin} skill in ${folder}`;
}

export function catalogOf(all: CatalogSkill[]): Catalog {
  const skills = all.filter(({ status }) => status === 'loaded');
  return {
    skills,
    excluded: all.filter(({ status }) => status !== 'loaded'),
    tokens: skills.reduce((sum, skill) => sum + skill.tokens.listing, 0),
  };
}

export function loadSkill(loader: Loader, candidate: FoundFolder, real = realPath(candidate.path)): CatalogSkill {
  const found = candidate.unseen ? undefined : (loader.manifestIn ?? readManifest)(real);
  const manifest = found ?? parseManifest('');
  const reading =
    found === undefined
      ? {
          name: basename(candidate.path),
          listing: '',
          rejected: candidate.unseen ?? `its ${manifestName} cannot be read`,
        }
      : loader.read(candidate, manifest);
  const modelInvocable = reading.modelInvocable ?? true;
  return {
    name: reading.name,
    aliases: reading.aliases?.filter((alias) => alias !== reading.name) ?? [],
    description: reading.description ?? manifest.description ?? '',
    path: candidate.path,
    realPath: real,
    origin: candidate.root.origin,
    plugin: candidate.root.plugin,
    fromAccount: loader.accountFolder === dirname(real) || undefined,
    status: reading.rejected ? 'rejected' : reading.disabled ? 'disabled' : 'loaded',
    reason: reading.rejected ?? reading.disabled,
    warnings: reading.warnings ?? [],
    shadows: [],
    awaitsFiles: reading.awaitsFiles,
    modelInvocable,
    userInvocable: reading.userInvocable ?? true,
    tokens: { listing: modelInvocable ? estimateTokens(reading.listing) : 0, body: estimateTokens(manifest.body) },
    manifest,
  };
}

export function shadow(winner: CatalogSkill, loser: CatalogSkill): void {
  winner.shadows.push(loser.path);
  loser.status = 'shadowed';
  loser.reason = `the ${winner.fromAccount ? 'account' : winner.origin} skill at ${winner.path} has the same name`;
  loser.sameAsWinner = readManifestText(winner.path) === readManifestText(loser.path);
}

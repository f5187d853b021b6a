import { SkillmoatError, usageError } from '../error.ts';
import type { Context } from '../settings/context.ts';
import { pluginManifestPath } from '../skill/plugin.ts';
import type { ReadOptions } from '../skill/tree/read-bundle.ts';
import { entryAt } from '../skill/tree/walk.ts';
import { closest } from '../text/closest.ts';
import { groupBy } from '../text/order.ts';
import { count, listSome, shellWord } from '../text/wording.ts';
import { inBatches } from './in-batches.ts';
import { pluginOffers } from './marketplace/whole-plugin.ts';
import { matchOffers } from './match-offers.ts';
import { expectReport } from './report-cache.ts';
import type { Offer, OpenSource, SourcedSkill } from './source.ts';

export interface Selection extends ReadOptions {
  /** Names or paths; `*` stands for every skill found. */
  skills?: readonly string[];
  exclude?: readonly string[];
  /** In place of `skills`: a plugin, whole, and then its skills. */
  plugin?: string;
  fullDepth?: boolean;
  /** Asked when no skill is named and the source has several. Without it, that is a usage error. */
  choose?: (offers: Offer[]) => Promise<Offer[]>;
  /** Takes one of several skills that cannot be read or told from its namesakes, which is otherwise an error. */
  holdBack?: (name: string, error: SkillmoatError) => void;
}

/** What is wrong with one skill, and says nothing of the others in its source. */
const ownTroubles = ['too_large', 'unsafe_path', 'ambiguous_skill'];

/** Reads the skills that were asked for. A name that matches nothing is an error, and nothing is left out in silence. */
export async function selectSkills(
  context: Context,
  source: OpenSource,
  selection: Selection,
): Promise<SourcedSkill[]> {
  const { plugin } = selection;
  const chosen = await (plugin === undefined
    ? chooseOffers(context, source, selection)
    : choosePlugin(context, source, plugin, selection.exclude));
  context.progress(`Reading ${count(chosen.length, 'skill')}`);
  await source.announce?.(chosen, selection);
  const byName = [...groupBy(chosen, ({ name, wholePlugin }) => `${wholePlugin} ${name.toLowerCase()}`).values()];
  const skills = await inBatches(byName, async (offers) => {
    try {
      const copies = await inBatches(offers, async (offer) => ({ offer, skill: await source.read(offer, selection) }));
      const skill = oneOf(context, copies, takesSeveral(selection));
      expectReport(context, skill.bundle);
      // An index's skills are each a download of their own, and find each other through the index.
      return [source.tree ? skill : { ...skill, foundIn: source }];
    } catch (error) {
      const isOwn = error instanceof SkillmoatError && ownTroubles.includes(error.code);
      if (!isOwn || !selection.holdBack || byName.length === 1) throw error;
      selection.holdBack(offers[0].name, error);
      return [];
    }
  });
  return skills.flat();
}

/** What to show: all skills but internal ones, then the plugins that are kept elsewhere. */
export async function listOffers(context: Context, source: OpenSource, found?: Offer[]): Promise<Offer[]> {
  const offers = [...(found ?? (await source.discover())), ...((await source.remotePlugins?.()) ?? [])];
  return withoutInternal(context, source, offers);
}

async function chooseOffers(context: Context, source: OpenSource, selection: Selection): Promise<Offer[]> {
  const { skills = [], exclude = [] } = selection;
  const names = skills.filter((name) => name !== '*');
  const offers = await source.discover(skills);
  const chosen = new Set(await named(source, offers, names));

  if (skills.includes('*') || names.length === 0) {
    const picked = await pickOffers(context, source, await listOffers(context, source, offers), selection, chosen);
    const plugins = picked.flatMap(({ remote, path }) => (remote ? path : []));
    // A plugin that cannot be fetched has been warned of, and does not hold up the rest.
    const withPlugins = plugins.length > 0 ? await source.discover(plugins) : [];
    const fetched = plugins.flatMap((plugin) => matchOffers(withPlugins, plugin));
    for (const offer of [...picked, ...fetched]) if (!offer.remote) chosen.add(offer);
  }

  // A skill that is excluded may be one that a named skill needs.
  const others = names.length > 0 && exclude.length > 0 ? await source.discover() : [];
  return withoutExcluded(context, [...chosen], [...offers, ...others], exclude);
}

/** `exclude` takes a skill from the agents that get the plugin's skills one by one. The plugin itself stays whole. */
async function choosePlugin(
  context: Context,
  source: OpenSource,
  name: string,
  exclude: readonly string[] = [],
): Promise<Offer[]> {
  const offers = await (source.plugin?.(name) ?? pluginOffers(source, name));
  if (offers.length === 0)
    throw new SkillmoatError('no_skills', `the plugin ${name} has neither a ${pluginManifestPath} nor skills`);
  const skills = offers.filter(({ wholePlugin }) => !wholePlugin);
  if (skills.length === offers.length)
    context.warn(
      `the plugin ${name} has no ${pluginManifestPath}, so only its skills are taken, and none of its agents, commands, hooks or MCP servers`,
    );
  return withoutExcluded(context, offers, skills, exclude);
}

function withoutExcluded(context: Context, chosen: Offer[], offers: Offer[], exclude: readonly string[]): Offer[] {
  const left = new Set(chosen);
  for (const word of exclude) {
    const matches = matchOffers(offers, word);
    if (matches.length === 0) context.warn(`--exclude ${word} matches no selected skill`);
    for (const match of matches) left.delete(match);
  }
  if (left.size === 0) throw new SkillmoatError('no_skills', 'no skill was selected');
  return [...left];
}

async function named(source: OpenSource, offers: Offer[], names: readonly string[]): Promise<Offer[]> {
  const unknown = names.find((name) => matchOffers(offers, name).length === 0);
  if (unknown !== undefined) throw await notFound(source, unknown);
  return names.flatMap((name) => matchOffers(offers, name));
}

/** What the person picks or, with `*` or only one skill, all in the usual folders. What is left out is named. */
async function pickOffers(
  context: Context,
  source: OpenSource,
  visible: Offer[],
  selection: Selection,
  alreadyChosen: ReadonlySet<Offer>,
): Promise<Offer[]> {
  const { skills = [], fullDepth, choose } = selection;
  const everything = skills.includes('*');
  if (choose && !everything) {
    const distinct = await withoutCopies(source, visible);
    if (distinct.length > 1) return choose(distinct);
  }

  const namesOf = (offers: Iterable<Offer>) => [...new Set(Array.from(offers, ({ name }) => name))];
  const [own, remote] = [visible.filter((offer) => !offer.remote), namesOf(visible.filter((offer) => offer.remote))];
  const usual = own.filter((offer) => fullDepth || !offer.deep);
  const found = usual.length > 0 ? usual : own;
  if (found.length === 0 && remote.length === 1) return visible;
  if (found.length === 0)
    throw usageError(
      `${source.label} only lists plugins kept elsewhere: ${listSome(remote)}`,
      'choose with --skill PLUGIN',
    );
  if (!everything && namesOf(found).length > 1)
    throw usageError(
      `${source.label} has ${count(found.length, 'skill')}: ${listSome(found.map(({ name }) => name))}`,
      `choose with --skill NAME${takesSeveral(selection) ? ', or pass -y for all' : ''}`,
    );

  const taken = new Set(namesOf([...alreadyChosen, ...found]));
  const left = namesOf(own).filter((name) => !taken.has(name));
  if (left.length > 0)
    context.warn(
      `left out ${count(left.length, 'skill')} outside the usual folders (${listSome(left, 5)}); name them with --skill, or pass --full-depth`,
    );
  if (remote.length > 0)
    context.warn(
      `left out ${count(remote.length, 'plugin')} kept elsewhere (${listSome(remote, 5)}); name one with --skill`,
    );
  return found;
}

/** Of identical folders, as a repository has that commits its build, only the one that naming the skill would take. */
async function withoutCopies({ tree }: OpenSource, offers: Offer[]): Promise<Offer[]> {
  if (!tree) return offers;
  const copies = new Set<Offer>();
  for (const namesakes of groupBy(offers, ({ name }) => name).values()) {
    if (namesakes.length === 1) continue;
    const seen = new Set<string>();
    for (const offer of namesakes.filter(({ remote }) => !remote).toSorted(byPreference)) {
      const id = (await entryAt(tree, offer.path))?.id;
      if (id && seen.has(id)) copies.add(offer);
      else if (id) seen.add(id);
    }
  }
  return offers.filter((offer) => !copies.has(offer));
}

function withoutInternal(context: Context, source: OpenSource, offers: Offer[]): Offer[] {
  const visible = /^(1|true)$/.test(context.env.INSTALL_INTERNAL_SKILLS ?? '')
    ? offers
    : offers.filter((offer) => !offer.internal);
  const hidden = offers.length - visible.length;
  if (hidden > 0)
    context.warn(
      `left out ${count(hidden, 'internal skill')}; name one with --skill, or set INSTALL_INTERNAL_SKILLS=1`,
    );
  if (visible.length === 0)
    throw new SkillmoatError('no_skills', `${source.label} has no skills`, {
      hint: 'a skill is a folder with a SKILL.md',
    });
  return visible;
}

/** Identical copies are one skill. Of different ones, one in a more usual place wins; equals must be chosen by path. */
function oneOf(context: Context, copies: { offer: Offer; skill: SourcedSkill }[], canExclude: boolean): SourcedSkill {
  const [best, ...others] = copies.toSorted((a, b) => byPreference(a.offer, b.offer));
  const { offer, skill } = best!;
  const different = others.filter((other) => other.skill.bundle.digest !== skill.bundle.digest);
  if (different.length === 0) return skill;

  const paths = different.map((other) => other.offer.path);
  const spell = (path: string) => shellWord(`./${path}`);
  const orExclude = `, or leave the others out with --exclude ${paths.map(spell).join(' ')}`;
  if (different[0]!.offer.rank === offer.rank) {
    throw new SkillmoatError(
      'ambiguous_skill',
      `different skills are named ${offer.name}: ${listSome([offer.path, ...paths])}`,
      {
        hint: `choose one by path with --skill ${spell(offer.path)}${canExclude ? orExclude : ''}`,
      },
    );
  }
  context.warn(
    `${offer.name} is taken from ${offer.path || 'the root'}; a different one is in ${listSome(paths, 3)} (choose by path with --skill ${spell(paths[0]!)})`,
  );
  return { ...skill, namesakes: paths };
}

/** Only the commands that work on many skills at once have `--exclude`, and take `-y` for all. */
function takesSeveral(selection: Selection): boolean {
  return 'exclude' in selection;
}

function byPreference(a: Offer, b: Offer): number {
  return a.rank - b.rank || Number(isBuilt(a)) - Number(isBuilt(b));
}

function isBuilt({ path }: Offer): boolean {
  return /(^|\/)(dist|build)\//.test(path);
}

async function notFound(source: OpenSource, name: string): Promise<SkillmoatError> {
  const names = [...new Set((await source.discover()).map((offer) => offer.name))];
  const plugins = ((await source.remotePlugins?.()) ?? []).map((offer) => offer.name);
  const near = closest(name, [...names, ...plugins]);
  const holdings = [
    ...(names.length > 0 ? [`it has ${listSome(names, 20)}`] : []),
    ...(plugins.length > 0
      ? [`for a skill of the ${count(plugins.length, 'plugin')} that --list names, write --skill PLUGIN/${name}`]
      : []),
  ];
  const hint = near ? `did you mean ${near}?` : holdings.join('; ') || 'it has no SKILL.md at all';
  return new SkillmoatError('skill_not_found', `${source.label} has no skill "${name}"`, { hint });
}

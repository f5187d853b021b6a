import MiniSearch from 'minisearch';
import type { CatalogSkill } from '../../catalog/catalog.ts';

const mostOffers = 3;

const filler = new Set(
  `a about after against all also an and any are as asked asks at be before between but by can check could do does each every for from
  get give has have help how i if in into is it its just like look make me more my need new no not of on one only or other our out over
  please see should skill so some such tell than that the their them then there these they this those through to up us use used user
  using want wants was we what when where which while who why will with without would you your`.split(/\s+/),
);

/** The few skills that a task seems to be about, best first: its words are in the name, or several are in the description. */
export function relevantSkills(skills: readonly CatalogSkill[], task: string): CatalogSkill[] {
  const index = new MiniSearch({ fields: ['name', 'description'], processTerm: stem });
  index.addAll(
    skills.map(({ name, description, manifest }, id) => ({
      id,
      name,
      description: `${description} ${manifest.whenToUse ?? ''}`,
    })),
  );
  const hits = index
    .search(task.slice(0, 4000), { boost: { name: 3 } })
    .filter(({ terms, match }) => terms.length > 1 || Object.values(match).flat().includes('name'));
  return hits
    .filter(({ score }) => score >= hits[0]!.score / 4)
    .slice(0, mostOffers)
    .map(({ id }) => skills[id as number]!);
}

/** Enough of a stem that `invoices` finds `invoice` and `invoicing`. */
function stem(term: string): string | undefined {
  const word = term.toLowerCase();
  return filler.has(word) ? undefined : word.replace(/(?<=.{3})(ing|ed|es|e|(?<!s)s)$/, '');
}

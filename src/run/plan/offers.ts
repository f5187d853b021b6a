import MiniSearch from 'minisearch';
import type { CatalogSkill } from '../../catalog/catalog.ts';

const mostOffers = 3;

const filler = new Set(
  `a about all also an and any are as asked asks at be by can do for from has have how i if in into is it its make me my need new
  of on one or our please should skill so some that the their them then these this to up us use used user using want wants we
  what when which will with you your`.split(/\s+/),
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

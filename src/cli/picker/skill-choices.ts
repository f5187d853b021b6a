import { parentPath } from '../../skill/tree/tree.ts';
import type { Offer } from '../../sources/source.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import type { Choice } from './pick-list.ts';

const remoteGroup = 'Plugins kept elsewhere, fetched when chosen';

/** A source's skills in the order to show them, each with its row: grouped by plugin or folder, and sorted by name. */
export function skillChoices(offers: readonly Offer[]): Map<Offer, Choice> {
  const groupOf = ({ remote, plugin, path }: Offer) =>
    remote ? remoteGroup : oneLine(plugin ?? (parentPath(path).replace(/(?<=.)\/skills$/, '') || '.'));
  const groups = groupBy(offers, groupOf);
  // Headings help only where they stand for several skills each.
  const hasHeadings = groups.size > 1 && (groups.has(remoteGroup) || groups.size < offers.length / 1.5);
  const lateness = ({ remote, deep }: Offer) => (remote ? 2 : Number(deep ?? false));
  const namesakes = groupBy(offers, ({ name }) => name);
  const { compare } = new Intl.Collator('en', { numeric: true });

  const rows = offers.map((offer) => {
    const { name, description, path, deep } = offer;
    const hint = oneLine(deep || namesakes.get(name)!.length > 1 ? `${path}: ${description}` : description);
    return [offer, { label: oneLine(name, 64), hint, group: hasHeadings ? groupOf(offer) : '' }] as const;
  });
  return new Map(
    rows.sort(
      ([a, one], [b, other]) => lateness(a) - lateness(b) || compare(one.group, other.group) || compare(a.name, b.name),
    ),
  );
}

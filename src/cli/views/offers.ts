import type { Offer } from '../../sources/source.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { style } from '../terminal/style.ts';
import { screenWidth, table } from '../terminal/table.ts';

const leastDescription = 40;

/** A line for each skill of a source. A narrow terminal gets a skill's place only where its name does not say enough. */
export function offersView(offers: readonly Offer[]): string {
  const placeOf = ({ path, deep, remote }: Offer) =>
    remote ? '(remote plugin)' : oneLine(`${path || '.'}${deep ? ' (deep)' : ''}`);
  const widest = (texts: string[]) => Math.max(...texts.map(({ length }) => length)) + 2;
  const afterName = screenWidth() - widest(offers.map(({ name }) => name)) - 1;
  const room = afterName - widest(offers.map(placeOf));
  const isWide = room >= leastDescription || !process.stdout.isTTY;
  const namesakes = groupBy(offers, ({ name }) => name);
  return table(
    offers.map((offer) => {
      const { name, description, deep, remote } = offer;
      if (isWide)
        return [style.bold(name), style.dim(placeOf(offer)), oneLine(description, Math.max(room, leastDescription))];
      const place = deep || remote || namesakes.get(name)!.length > 1 ? `${placeOf(offer)} ` : '';
      return [style.bold(name), oneLine(place + description, Math.max(afterName, leastDescription / 2))];
    }),
  );
}

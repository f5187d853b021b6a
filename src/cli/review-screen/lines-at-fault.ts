import type { Review } from '../../install/review.ts';
import { reviewStatements } from '../../review/wording/review-statements.ts';
import { maskFoundSecrets } from '../../text/mask-secrets.ts';
import { readableText, reveal } from '../../vet/reveal.ts';
import { style } from '../terminal/style.ts';
import { screenWidth } from '../terminal/table.ts';
import { linesOf, placeLabel } from '../views/report-parts.ts';

const linesAround = 1;
const mostPlaces = 20;

/** The skill's own lines behind each grave statement, with what could not be seen between ⟦ and ⟧. */
export function linesAtFault(review: Review): string[] {
  const items = reviewStatements(review).flatMap(({ weight, items: all }) => (weight === 'grave' ? all : []));
  const places = new Map(items.flatMap((item) => (item.file ? [[placeLabel(item), item] as const] : [])));
  return [...places].slice(0, mostPlaces).flatMap(([label, { file, line = 1 }]) => {
    const bytes = review.bundle.files.find(({ path }) => path === file)?.bytes;
    if (!bytes) return ['', `  ${style.cyan(label)}`, style.dim('    `skillmoat inspect SOURCE --file PATH` shows it')];
    const near = reveal(maskFoundSecrets(readableText(bytes))).filter(
      ({ number }) => Math.abs(number - line) <= linesAround,
    );
    const rows = near.flatMap(({ number, parts }) => {
      const text = parts.map((part) => (part.hidden ? `⟦${part.text}⟧` : part.text)).join('');
      const pieces = linesOf(text.slice(0, screenWidth() * 20), 9);
      const shown = number === line ? pieces.map(style.yellow) : [style.dim(pieces[0] ?? '')];
      return shown.map((piece, index) => `${style.dim(`${String(index === 0 ? number : '').padStart(6)} │`)} ${piece}`);
    });
    return ['', `  ${style.cyan(label)}`, ...rows];
  });
}

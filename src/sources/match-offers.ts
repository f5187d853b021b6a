import { folderName } from '../skill/names.ts';
import type { Offer } from './source.ts';

/** The skills that a word stands for: by name in any letter case, else by path, else by folder name, else by plugin. */
export function matchOffers(offers: readonly Offer[], word: string): Offer[] {
  const name = word.normalize().toLowerCase();
  const path = word
    .replaceAll('\\', '/')
    .replace(/^\.(\/|$)/, '')
    .replace(/(^|\/)skill\.md$|\/$/i, '');
  const tests: ((offer: Offer) => boolean)[] = [
    (offer) => offer.name.normalize().toLowerCase() === name,
    (offer) => offer.path === path,
    (offer) => offer.path.endsWith(`/${path}`),
    (offer) => folderName(offer.name) === name,
    (offer) => offer.plugin !== undefined && [offer.plugin, `${offer.plugin}/${offer.name}`].includes(path),
  ];
  return tests.map((test) => offers.filter(test)).find((matches) => matches.length > 0) ?? [];
}

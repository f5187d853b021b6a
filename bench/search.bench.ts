// npm run bench -- search QUERIES.json CORPUS [--verbose]: how often the right skill is among the first three.
// CORPUS holds each repository of the set as a folder OWNER+NAME.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseManifest } from '../src/skill/manifest/manifest.ts';
import { groupBy } from '../src/text/order.ts';
import { searcherOf } from '../src/text/search/searcher.ts';
import { printTable } from './measure.ts';

const [file, corpus] = process.argv.slice(2);
const { repositories, queries } = JSON.parse(readFileSync(file, 'utf8'));
const skills = new Map();
for (const repository of repositories) {
  const root = join(corpus, repository.replace('/', '+'));
  for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' }).sort()) {
    if (basename(path) !== 'SKILL.md') continue;
    const { name = basename(dirname(path)), description = '' } = parseManifest(readFileSync(join(root, path)));
    if (!skills.has(name)) skills.set(name, { name, description });
  }
}

const search = searcherOf([...skills.values()], (skill) => skill);
const results = queries.map(({ query, expected, kind }) => {
  const names = search(query).map(({ item }) => item.name);
  const place = names.findIndex((name) => expected.includes(name)) + 1 || Infinity;
  if (place > 3 && process.argv.includes('--verbose'))
    console.log(`${query}: ${expected} is at ${place}, after ${names.slice(0, 3)}`);
  return { kind, place, isEmpty: names.length === 0 };
});
console.log(`${skills.size} skills`);
printTable([
  ['', 'queries', 'first', 'in the first three', 'nothing found'],
  ...[['all', results], ...groupBy<(typeof results)[number], string>(results, ({ kind }) => kind)].map(
    ([kind, own]) => [
      kind,
      own.length,
      ...[({ place }) => place === 1, ({ place }) => place <= 3, ({ isEmpty }) => isEmpty].map(
        (is) => own.filter(is).length,
      ),
    ],
  ),
]);

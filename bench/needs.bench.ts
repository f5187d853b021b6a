// npm run bench -- needs [--verbose] [--pointing] REPOSITORY...
// Adds each skill of local git repositories alone, and checks that the paths which resolve in the source resolve in the
// copy. It shares no code with src/skill/references: paths are read by markdown-it, and looked up in git and on disk.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import MarkdownIt from 'markdown-it';
import { createMachine } from '../test/support/machine.ts';
import { printTable } from './measure.ts';

const verbose = process.argv.includes('--verbose');
/** Adds only the skills that point outside their folder by a path. */
const onlyPointing = process.argv.includes('--pointing');
const markdown = new MarkdownIt({ html: true });
const variable = /^\$\{?CLAUDE_(PLUGIN_ROOT|SKILL_DIR)\}?\//;

/** A document's link targets and every word with a slash, in order. Rewriting keeps that order, which pairs them up. */
function pathsIn(text) {
  const words = (content) => content.split(/[\s`"'()[\]<>|,;=*#:]+/).filter((word) => word.includes('/'));
  const tokens = markdown.parse(text, {}).flatMap((block) => block.children ?? [block]);
  return tokens.flatMap((token) => {
    const address = token.attrGet('href') ?? token.attrGet('src');
    return address
      ? [unescape(address.replace(/[#?].*/, ''))]
      : words(token.content).map((word) => word.replace(/(?<=\w)\.$/, ''));
  });
}

/** Where a word that is written in `file` of the skill in `folder` leads, if it is of a kind that can point outside. */
function targetsOf(word, file, folder, pluginFolders) {
  const [prefix, name] = variable.exec(word) ?? [];
  const starts = name === 'PLUGIN_ROOT' ? pluginFolders : name ? [folder] : [posix.dirname(file), folder];
  return starts.map((start) => posix.join(start, word.slice(prefix?.length ?? 0)).replace(/\/$/, ''));
}

async function measure(machine, repository) {
  const git = (...words) => execFileSync('git', ['-C', repository, ...words], { encoding: 'utf8', maxBuffer: 2 ** 30 });
  const checkout = join(machine.root, 'source');
  mkdirSync(checkout);
  execFileSync('tar', ['-x', '-C', checkout], {
    input: execFileSync('git', ['-C', repository, 'archive', 'HEAD', '*.md'], { maxBuffer: 2 ** 31 }),
  });
  const files = git('ls-tree', '-r', '-z', '--name-only', 'HEAD').split('\0');
  const present = new Set(git('ls-tree', '-r', '-t', '-z', '--name-only', 'HEAD').split('\0'));
  const offers = (await machine.project.run('add', `file://${repository}`, '--list', '--json')).json();

  const one = async (offer, index) => {
    const folder = offer.path || '.';
    const above = folder
      .split('/')
      .map((_, depth, parts) => parts.slice(0, depth).join('/') || '.')
      .reverse();
    const plugins = above.filter((each) => present.has(posix.join(each, '.claude-plugin/plugin.json'))).slice(0, 1);
    const inside = (path, parent) => parent === '.' || `${path}/`.startsWith(`${parent}/`);
    const documents = files.filter(
      (file) => inside(file, folder) && file.endsWith('.md') && existsSync(join(checkout, file)),
    );
    const outward = documents.flatMap((file) =>
      pathsIn(readFileSync(join(checkout, file), 'utf8')).flatMap((word, position) => {
        if (!word.startsWith('../') && !variable.test(word)) return [];
        const target = targetsOf(word, file, folder, plugins.length > 0 ? plugins : above).find((path) =>
          present.has(path),
        );
        const isOutside =
          target && !inside(folder, target) && (!inside(target, folder) || word.includes('PLUGIN_ROOT'));
        return isOutside ? { file: posix.relative(folder, file), word, position } : [];
      }),
    );

    if (onlyPointing && outward.length === 0) return { outward, broken: [], extra: [], brought: 0, failed: false };
    const project = machine.folder(`project-${index}`, { '.git/HEAD': 'ref: refs/heads/main\n' });
    const words = ['--skill', `./${offer.path}`, '--agent', 'claude-code', '--force', '--json'];
    const added = await project.run('add', `file://${repository}`, ...words);
    const outcomes = added.code === 0 ? added.json() : [];
    const copy = outcomes[0] && realpathSync(outcomes[0].path);
    const broken = outward.filter(({ file, position }) => {
      if (!copy) return true;
      const word = pathsIn(readFileSync(join(copy, file), 'utf8'))[position];
      return !word || !targetsOf(word, join(copy, file), copy, []).some((path) => existsSync(path));
    });
    const entry = copy && project.readJson('skills-lock.json').skills[outcomes[0].name];
    const result = {
      name: offer.name,
      outward,
      broken,
      extra: outcomes.slice(1).map(({ name }) => name),
      brought: entry?.brought?.length ?? 0,
      failed: !copy,
    };
    if (verbose && (broken.length > 0 || outcomes.length !== 1))
      console.log(
        offer.name,
        `+${result.extra.join(' +')}`,
        broken
          .slice(0, 3)
          .map(({ file, word }) => `${file}: ${word}`)
          .join(', '),
        copy ? '' : added.stderr.slice(-300),
      );
    rmSync(project.path, { recursive: true });
    return result;
  };

  const [waiting, results] = [offers.filter(({ remote }) => !remote).entries(), []];
  const work = async () => {
    for (const [index, offer] of waiting) results.push(await one(offer, index));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results;
}

function summary(label, results) {
  const pointing = results.filter(({ outward }) => outward.length > 0);
  const working = pointing.filter(({ broken }) => broken.length === 0).length;
  const spread = (numbers) => {
    const sorted = numbers.filter(Boolean).sort((a, b) => a - b);
    return [sorted.length, sorted[sorted.length >> 1] ?? 0, sorted.at(-1) ?? 0].join(' / ');
  };
  return [
    label,
    results.length,
    results.filter(({ failed }) => failed).length,
    pointing.length,
    pointing.length > 0 ? `${working} (${((100 * working) / pointing.length).toFixed(1)}%)` : '',
    spread(results.map(({ extra }) => extra.length)),
    spread(results.map(({ brought }) => brought)),
  ];
}

const rows = [
  [
    'repository',
    'skills',
    'failed',
    'point outside',
    'all resolve',
    'with extra skills / median / most',
    'with files / median / most',
  ],
];
const all = [];
for (const path of process.argv
  .slice(2)
  .filter((word) => !word.startsWith('--'))
  .map((given) => resolve(given))) {
  const machine = createMachine();
  const results = await measure(machine, path).finally(machine.dispose);
  rows.push(summary(`${basename(dirname(path))}/${basename(path, '.git')}`, results));
  if (verbose) console.log(rows.at(-1).join('\t'));
  all.push(...results);
}
printTable([...rows, summary('all', all)]);

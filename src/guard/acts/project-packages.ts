import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readFolder } from '../../files/read.ts';
import { isBelow, upFrom } from '../../grant/decision/paths.ts';
import { mappingOf, parseStrictly } from '../../text/record.ts';
import { readSmallFile } from './small-file.ts';

/** Files in which a project names its packages and images. */
const manifestName =
  /^(pyproject\.toml|requirements.*\.(txt|in)|setup\.cfg|tox\.ini|Pipfile|go\.mod|Cargo\.toml|Gemfile|composer\.json|deno\.jsonc?|\.?mise\.toml|\.tool-versions|\.pre-commit-config\.yaml|[Mm]akefile|[Jj]ustfile|Dockerfile.*|(docker-)?compose.*\.ya?ml)$/;
const dependencyKeys = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
/** Programs whose package has another name. */
const packageOfProgram = new Map([
  ['tsc', 'typescript'],
  ['playwright', '@playwright/test'],
  ['biome', '@biomejs/biome'],
  ['ng', '@angular/cli'],
  ['nest', '@nestjs/cli'],
  ['changeset', '@changesets/cli'],
  ['commitlint', '@commitlint/cli'],
]);
const goPath = /^[\w-]+\.[\w.-]+\//;
const betweenNames = /[^\w@/.-]+/;
const version = /(?<=.)[@:][^/]*$/;

/** Whether the project, from `folder` up to its root, has a package installed or names it in a manifest. */
export function projectNames(name: string, folder: string, project: string): boolean {
  // A Go module holds the programs below its path.
  const modules = goPath.test(name) ? upFrom(name).slice(0, -2) : [];
  const wanted = [name, packageOfProgram.get(name) ?? name, ...modules].map(plainName);
  for (let here = isBelow(project, folder) ? folder : project; ; here = dirname(here)) {
    if (!name.includes('/') && existsSync(join(here, 'node_modules/.bin', name))) return true;
    if (namesIn(here).some((each) => wanted.includes(plainName(each)))) return true;
    if (here === project || dirname(here) === here) return false;
  }
}

function namesIn(folder: string): string[] {
  const manifest = mappingOf(parseStrictly(readSmallFile(join(folder, 'package.json'))));
  const texts = readFolder(folder)
    .filter(({ name }) => manifestName.test(name))
    .map(({ name }) => readSmallFile(join(folder, name)).replace(/#.*/g, ''));
  return [
    ...dependencyKeys.flatMap((key) => Object.keys(mappingOf(manifest[key]))),
    ...[...Object.values(mappingOf(manifest.scripts)), ...texts].join(' ').split(betweenNames),
  ];
}

function plainName(name: string): string {
  return name.replace(version, '').toLowerCase().replaceAll('_', '-');
}

import { resolve } from 'node:path';
import { hostOf } from '../../programs/hosts.ts';
import { readSmallFile } from './small-file.ts';

const remoteSection = /^\s*\[remote "([^"]+)"\]([^[]*)/gm;
const urlSetting = /^\s*(?:push)?url\s*=\s*(\S+)/gim;
const beforePath = /^(?:[\w+]+:\/\/[^/]*\/|[^/]*:)/;

/** The repositories that the project's remotes point at, apart from those with these names. */
export function ownRepositories(project: string, except: readonly string[]): string[] {
  // In a linked worktree `.git` is a file that leads to the repository.
  const linked = /^gitdir: (.+)/.exec(readSmallFile(`${project}/.git`))?.[1];
  const folder = resolve(project, linked ?? '.git');
  const config = readSmallFile(resolve(folder, readSmallFile(`${folder}/commondir`).trim(), 'config'));
  return [...config.matchAll(remoteSection)]
    .filter(([, name]) => !except.includes(name!))
    .flatMap(([, , settings]) => [...settings!.matchAll(urlSetting)].map(([, url]) => repositoryOf(url!)));
}

/** @example repositoryOf('git@github.com:acme/app.git') // 'github.com/acme/app' */
export function repositoryOf(address: string): string {
  return `${hostOf(address)}/${address.replace(beforePath, '').replace(/(\.git)?\/?$/, '')}`.toLowerCase();
}

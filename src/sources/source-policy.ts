import { relative, sep } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { layerRefusingSource, type Policy } from '../policy/policy.ts';
import { withoutCredentials } from './parse-source.ts';
import type { Source } from './source.ts';

/** Throws unless policy allows the source. Call it before fetching. */
export function assertSourceAllowed(policy: Policy, source: Source, root: string): void {
  if (policy.length === 0) return;
  const names = namesOf(source, root);
  // A `..` would let a name that starts inside an allowed place end outside it.
  const layer = layerRefusingSource(
    policy,
    source.kind === 'folder' ? names : names.filter((name) => !/(^|[/:])(\.|%2e){2}(\/|$)/i.test(name)),
  );
  if (layer) {
    throw new SkillmoatError('policy_refused', `${names[0]} is not among the allowedSources of ${layer.path}`, {
      kind: 'refused',
      hint: 'no flag overrides policy; change that file or use another source',
    });
  }
}

/** A folder as a project's lock spells it: `./skills` or `../shared`. */
export function relativeSource(root: string, folder: string): string {
  const path = relative(root, folder).split(sep).join('/');
  return /^(\.\.(\/|$)|[a-z]:)/i.test(path) ? path : `./${path}`.replace(/\/$/, '');
}

function namesOf(source: Source, root: string): string[] {
  if (source.kind === 'folder') return [relativeSource(root, source.path), source.path.split(sep).join('/')];
  if (source.kind === 'npm') return [`npm:${source.package.replace(/(?<=.)@.*/, '')}`];
  if (source.kind === 'team') return [`team:${source.name}`];
  const url = withoutCredentials(source.url);
  const place = url
    .replace(/^\w+:\/\/([^/@]*@)?/, '')
    .replace(/^[^/@]*@([^/:]*):/, '$1/')
    .replace(/(\.git)?\/*$/, '');
  return [...(place.startsWith('github.com/') ? [place.slice('github.com/'.length)] : []), place, url];
}

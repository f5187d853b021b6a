import { usageError } from '../../../error.ts';

/** Such a name is also safe as a path below `node_modules`. */
export function isPackageName(name: string): boolean {
  return /^(@\w[\w.~-]*\/)?[\w-][\w.~-]*$/.test(name);
}

/** @example parsePackage('@acme/kit@^2') // { name: '@acme/kit', wanted: '^2' } */
export function parsePackage(spelling: string): { name: string; wanted?: string } {
  const [, name = '', wanted] = /^(@?[^@]*)(?:@(.*))?$/s.exec(spelling) ?? [];
  if (!isPackageName(name))
    throw usageError(`"${spelling}" is not an npm package`, 'write npm:NAME or npm:NAME@VERSION');
  return wanted ? { name, wanted } : { name };
}

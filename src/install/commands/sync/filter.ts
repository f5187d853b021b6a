import picomatch from 'picomatch/posix.js';
import { folderName } from '../../../skill/names.ts';

export interface FilterOptions {
  /** Globs, `PACKAGE` or `PACKAGE#SKILL`. With any, only what matches is synced. */
  include?: readonly string[];
  exclude?: readonly string[];
}

/** Whether a package's skill is wanted or, with no skill given, whether any of its skills could be. */
export type PackageFilter = (packageName: string, skill?: string) => boolean;

export function createFilter({ include = [], exclude = [] }: FilterOptions): PackageFilter {
  const [included, excluded] = [include.map(matcherOf), exclude.map(matcherOf)];
  return (packageName, skill) =>
    (included.length === 0 || included.some((matches) => matches(packageName, skill) ?? true)) &&
    !excluded.some((matches) => matches(packageName, skill));
}

/** The answer is `undefined` where it depends on a skill that is not given. */
function matcherOf(pattern: string): (packageName: string, skill: string | undefined) => boolean | undefined {
  const [packages, skills] = pattern.split(/#(.*)/s).map((glob) => (glob ? picomatch(glob) : undefined));
  return (packageName, skill) => {
    if (packages && !packages(packageName)) return false;
    return !skills || (skill === undefined ? undefined : skills(folderName(skill)));
  };
}

import { pages } from '../../../../src/protocol/pages.ts';
import type { LinkTo } from '../../skill/report.tsx';

export const tabNames = ['overview', 'report', 'files', 'versions', 'usage', 'reviews'] as const;

interface Named {
  name: string;
  version: number;
}

export function versionLink({ name, version }: Named, tab?: (typeof tabNames)[number]) {
  return { to: pages.skill(name), search: { version: String(version), tab } };
}

/** Links a place in one of a version's files to the file's tab. */
export function placesIn(skill: Named): LinkTo {
  const { to, search } = versionLink(skill, 'files');
  return ({ file, line }) => ({ to, search: { ...search, file, line: line || undefined } });
}

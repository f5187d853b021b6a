import type { LucideIcon } from 'lucide-react';
import type { ComponentType, FunctionComponent } from 'react';
import type { PageAccess } from '../api/session.ts';

export const navigationGroups = ['Skills', 'Work', 'Team', 'You'] as const;

export interface PageRoute {
  /** With `$name` for each parameter, which the page reads with `usePathParams`. */
  path: string;
  access: PageAccess;
  /** Loads the page on first use. */
  load: () => Promise<FunctionComponent>;
  /** Shown alone, without the navigation. */
  bare?: boolean;
  /** Its entry in the navigation, for those who may open it. */
  navigation?: {
    label: string;
    icon: LucideIcon;
    group: (typeof navigationGroups)[number];
    /** Its place in the group, lowest first. */
    order: number;
    /** Further paths below which the entry is the current one. */
    alsoBelow?: string[];
    /** Shown after the label, such as a count. */
    Badge?: ComponentType;
  };
}

/**
 * What `pages/<folder>/section.ts` exports as `section`. The shell finds each such file by itself.
 *
 * @example
 * export const section: Section = [
 *   {
 *     path: '/runs',
 *     access: 'member',
 *     load: async () => (await import('./runs-page.tsx')).RunsPage,
 *     navigation: { label: 'Runs', icon: Play, group: 'Work', order: 2 },
 *   },
 * ];
 */
export type Section = PageRoute[];

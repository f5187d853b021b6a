import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/projects/$projectId/personas',
    access: 'member',
    load: async () => (await import('./personas-page.tsx')).PersonasPage,
  },
];

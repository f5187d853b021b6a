import type { Section } from '../../shell/section.ts';

export const section: Section = [
  { path: '/projects/$projectId', access: 'member', load: async () => (await import('./skills-page.tsx')).SkillsPage },
  { path: '/projects/$projectId/find', access: 'member', load: async () => (await import('./find-page.tsx')).FindPage },
  {
    path: '/projects/$projectId/inspect',
    access: 'member',
    load: async () => (await import('./inspect-page.tsx')).InspectPage,
  },
];

import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/projects/$projectId/schedules',
    access: 'member',
    load: async () => (await import('./schedules-page.tsx')).SchedulesPage,
  },
  {
    path: '/projects/$projectId/triggers',
    access: 'member',
    load: async () => (await import('./triggers-page.tsx')).TriggersPage,
  },
];

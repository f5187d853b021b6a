import { Play } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/runs',
    access: 'member',
    load: async () => (await import('./history-pages.tsx')).RunsPage,
    navigation: { label: 'Runs', icon: Play, group: 'Work', order: 20 },
  },
  {
    path: '/projects/$projectId/runs',
    access: 'member',
    load: async () => (await import('./history-pages.tsx')).ProjectRunsPage,
  },
  {
    path: '/projects/$projectId/runs/$runId',
    access: 'member',
    load: async () => (await import('./run-page.tsx')).RunPage,
  },
];

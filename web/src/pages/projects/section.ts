import { FolderGit2 } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/projects',
    access: 'member',
    load: async () => (await import('./projects-page.tsx')).ProjectsPage,
    navigation: { label: 'Projects', icon: FolderGit2, group: 'Work', order: 10 },
  },
  {
    path: '/projects/$projectId/settings',
    access: 'member',
    load: async () => (await import('./settings-page.tsx')).SettingsPage,
  },
];

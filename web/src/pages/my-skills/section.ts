import { FolderLock } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/my-skills',
    access: 'member',
    load: async () => (await import('./my-skills-page.tsx')).MySkillsPage,
    navigation: { label: 'My skills', icon: FolderLock, group: 'You', order: 1 },
  },
  { path: '/my-skills/$name', access: 'member', load: async () => (await import('./my-skill-page.tsx')).MySkillPage },
];

import { Server } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/runners',
    access: 'admin',
    load: async () => (await import('./runners-page.tsx')).RunnersPage,
    navigation: { label: 'Runners', icon: Server, group: 'Work', order: 50 },
  },
];

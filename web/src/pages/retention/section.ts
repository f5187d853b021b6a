import { Archive } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/retention',
    access: 'admin',
    load: async () => (await import('./retention-page.tsx')).RetentionPage,
    navigation: { label: 'Retention', icon: Archive, group: 'Team', order: 50 },
  },
];

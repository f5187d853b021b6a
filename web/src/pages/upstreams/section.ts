import { GitFork } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/upstreams',
    access: 'admin',
    load: async () => (await import('./upstreams-page.tsx')).UpstreamsPage,
    navigation: { label: 'Upstreams', icon: GitFork, group: 'Skills', order: 4 },
  },
];

import { LibraryBig, ScanSearch } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/',
    access: 'directory',
    load: async () => (await import('./directory-page.tsx')).DirectoryPage,
    navigation: { label: 'Directory', icon: LibraryBig, group: 'Skills', order: 1, alsoBelow: ['/skills'] },
  },
  {
    path: '/audits',
    access: 'directory',
    load: async () => (await import('./audits-page.tsx')).AuditsPage,
    navigation: { label: 'Audits', icon: ScanSearch, group: 'Skills', order: 2 },
  },
];

import { LibraryBig, ScanSearch, Send } from 'lucide-react';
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
  {
    path: '/submissions',
    access: 'member',
    load: async () => (await import('./submissions-page.tsx')).SubmissionsPage,
    navigation: { label: 'My submissions', icon: Send, group: 'You', order: 1.5 },
  },
];

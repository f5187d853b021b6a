import { Boxes, UsersRound } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/sets',
    access: 'member',
    load: async () => (await import('./sets-page.tsx')).SetsPage,
    navigation: { label: 'Sets', icon: Boxes, group: 'Skills', order: 15 },
  },
  {
    path: '/groups',
    access: 'admin',
    load: async () => (await import('./groups-page.tsx')).GroupsPage,
    navigation: { label: 'Groups', icon: UsersRound, group: 'Team', order: 15 },
  },
];

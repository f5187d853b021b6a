import { KeyRound, UserRound } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/tokens',
    access: 'member',
    load: async () => (await import('./tokens-page.tsx')).TokensPage,
    navigation: { label: 'Tokens', icon: KeyRound, group: 'You', order: 2 },
  },
  {
    path: '/account',
    access: 'member',
    load: async () => (await import('./account-page.tsx')).AccountPage,
    navigation: { label: 'Account', icon: UserRound, group: 'You', order: 3 },
  },
];

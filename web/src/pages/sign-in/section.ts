import { pages } from '../../../../src/protocol/pages.ts';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: pages.signIn,
    access: 'public',
    bare: true,
    load: async () => (await import('./sign-in-page.tsx')).SignInPage,
  },
  { path: '/join', access: 'public', bare: true, load: async () => (await import('./join-page.tsx')).JoinPage },
  {
    path: pages.device(),
    access: 'member',
    bare: true,
    load: async () => (await import('./device-page.tsx')).DevicePage,
  },
];

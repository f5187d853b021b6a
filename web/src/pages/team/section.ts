import { Scale, ScrollText, Users } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/members',
    access: 'admin',
    load: async () => (await import('./members-page.tsx')).MembersPage,
    navigation: { label: 'Members', icon: Users, group: 'Team', order: 10 },
  },
  {
    path: '/policy',
    access: 'member',
    load: async () => (await import('./policy-page.tsx')).PolicyPage,
    navigation: { label: 'Policy', icon: Scale, group: 'Team', order: 20 },
  },
  {
    path: '/audit-log',
    access: 'admin',
    load: async () => (await import('./audit-log-page.tsx')).AuditLogPage,
    navigation: { label: 'Audit log', icon: ScrollText, group: 'Team', order: 30 },
  },
];

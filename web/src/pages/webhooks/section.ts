import { Webhook } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/webhooks',
    access: 'admin',
    load: async () => (await import('./webhooks-page.tsx')).WebhooksPage,
    navigation: { label: 'Webhooks', icon: Webhook, group: 'Team', order: 40 },
  },
];

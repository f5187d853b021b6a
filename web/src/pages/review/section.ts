import { Inbox } from 'lucide-react';
import type { Section } from '../../shell/section.ts';
import { QueueCount } from './queue.tsx';

export const section: Section = [
  {
    path: '/review',
    access: 'admin',
    load: async () => (await import('./review-page.tsx')).ReviewPage,
    navigation: { label: 'Review queue', icon: Inbox, group: 'Skills', order: 3, Badge: QueueCount },
  },
];

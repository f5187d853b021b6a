import { ChartColumn, Wallet } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/usage',
    access: 'member',
    load: async () => (await import('./usage-page.tsx')).UsagePage,
    navigation: { label: 'Usage', icon: ChartColumn, group: 'Work', order: 30 },
  },
  {
    path: '/budgets',
    access: 'member',
    load: async () => (await import('./budgets-page.tsx')).BudgetsPage,
    navigation: { label: 'Budgets', icon: Wallet, group: 'Work', order: 40 },
  },
];

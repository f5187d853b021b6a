import { MonitorCheck } from 'lucide-react';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  {
    path: '/inventory',
    access: 'member',
    load: async () => (await import('./inventory-page.tsx')).InventoryPage,
    navigation: { label: 'Inventory', icon: MonitorCheck, group: 'Team', order: 15 },
  },
  {
    path: '/inventory/skill',
    access: 'member',
    load: async () => (await import('./holders-page.tsx')).HoldersPage,
  },
  {
    path: '/inventory/machines/$machineId',
    access: 'member',
    load: async () => (await import('./machine-page.tsx')).MachinePage,
  },
];

import type { Section } from './section.ts';

export const pageRoutes = Object.values(
  import.meta.glob<Section>('../pages/*/section.{ts,tsx}', { eager: true, import: 'section' }),
).flat();

import { pages } from '../../../../src/protocol/pages.ts';
import type { Section } from '../../shell/section.ts';

export const section: Section = [
  { path: pages.skill('$name'), access: 'directory', load: async () => (await import('./skill-page.tsx')).SkillPage },
];

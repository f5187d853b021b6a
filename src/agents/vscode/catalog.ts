import { childCandidates } from '../candidates.ts';
import { editorCatalog } from '../formats/editor-catalog.ts';

export const vscodeCatalog = editorCatalog(
  ['.github/skills', '.agents/skills', '.claude/skills'],
  ['.copilot/skills', '.agents/skills', '.claude/skills'],
  childCandidates,
);

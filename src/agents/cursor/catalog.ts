import { nestedCandidates } from '../candidates.ts';
import { editorCatalog } from '../formats/editor-catalog.ts';

const folders = ['.agents/skills', '.cursor/skills', '.claude/skills', '.codex/skills'];

export const cursorCatalog = editorCatalog(folders, folders, (root) => nestedCandidates(root, { deepest: 6 }));

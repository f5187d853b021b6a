import type { Level } from '../../grant/level.ts';
import type { Evidence } from '../evidence.ts';
import type { Passage } from '../prose/passage.ts';
import { defineRule } from './rule.ts';

export const entryPoint = defineRule('entry-point', 'consent', {
  title: 'Another tool runs this file unasked',
  why: 'Package managers, git, Python and editors run some files on sight. One that only a test runner loads is a notice.',
  advice: 'Read it before you accept.',
});

const gitHook = '(?:pre|post)-(?:commit|push|merge|checkout|rebase|rewrite)|(?:prepare-)?commit-msg';

/** A file's name, who runs it, and how much that matters. */
const entryPoints: [string, string, Level][] = [
  ['conftest\\.py', 'pytest runs it when it collects tests', 'notice'],
  ['setup\\.py', 'pip runs it when it installs the folder', 'notice'],
  ['build\\.rs', 'cargo runs it when it builds the folder', 'notice'],
  ['(?:site|user)customize\\.py|[^/]+\\.pth', 'Python runs it at start-up from any folder on its path', 'consent'],
  [`(?:\\.husky|\\.githooks)/(?:${gitHook})`, 'git runs it as a hook', 'consent'],
  ['\\.envrc', 'direnv runs it when you enter the folder', 'consent'],
  ['\\.pnpmfile\\.[cm]js|binding\\.gyp', 'a package manager runs it during an install', 'consent'],
];

const patterns = entryPoints.map(([name]) => new RegExp(`(?:^|/)(?:${name})$`, 'i'));

/** Reports a file that another tool runs because of its name. Returns whether it is one. */
export function checkEntryPoint(evidence: Evidence, passage: Passage): boolean {
  const { file, text } = passage;
  const found = entryPoints[patterns.findIndex((pattern) => pattern.test(file))];
  const isPathFile = file.endsWith('.pth');
  if (!found || !text.trim() || (isPathFile && !/^import[ \t]/m.test(text))) return false;
  const place = passage.at(0);
  evidence.can('autorun', file, place);
  evidence.find(entryPoint, place, found[1], found[2]);
  if (isPathFile) evidence.analyse({ ...place, language: 'python', text, origin: 'autorun' });
  // Husky's hooks need no `#!` line.
  if (file.includes('.husky/') && !text.startsWith('#!'))
    evidence.analyse({ ...place, language: 'shell', text, origin: 'autorun' });
  return true;
}

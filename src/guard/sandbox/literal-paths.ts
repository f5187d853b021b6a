import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { SkillmoatError } from '../../error.ts';
import { isInside } from '../../files/read.ts';

type Paths = Record<'allowRead' | 'denyRead' | 'allowWrite' | 'denyWrite', string[]>;

const patternMarks = /[[\]*?]/g;

/**
 * The sandbox takes a path with one of `[]*?` for a pattern, has no way to quote them, and drops such a rule on writing
 * without a word. For reading, `?` stands for each. A rule on writing that would be lost is an error.
 */
export function literally({ allowRead, denyRead, allowWrite, denyWrite }: Paths): SandboxRuntimeConfig['filesystem'] {
  const needed = denyWrite.filter((path) => allowWrite.some((root) => isInside(root, path)));
  const lost = [...allowWrite, ...needed].find((path) => path.search(patternMarks) >= 0);
  if (lost) {
    throw new SkillmoatError('no_sandbox', `the sandbox cannot hold ${lost}, since that path has one of [ ] * ?`, {
      kind: 'refused',
      hint: 'rename that folder',
    });
  }
  const quoted = (path: string) => path.replace(patternMarks, '?');
  return { allowRead: allowRead.map(quoted), denyRead: denyRead.map(quoted), allowWrite, denyWrite };
}

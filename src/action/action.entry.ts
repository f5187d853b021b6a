import { SkillmoatError } from '../error.ts';
import { createContext } from '../settings/context.ts';
import { log } from './gate.ts';
import { reviewPullRequest } from './review-pull-request.ts';

reviewPullRequest(createContext({})).then(
  (passed) => (process.exitCode = passed ? 0 : 3),
  (error: unknown) => {
    if (!(error instanceof SkillmoatError)) throw error;
    log([`error: ${error.message}`, ...(error.hint ? [`hint: ${error.hint}`] : [])].join('\n'));
    process.exitCode = 1;
  },
);

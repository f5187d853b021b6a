import { adapters } from '../../agents/registry.ts';

const ownWords = /skillmoat|skills?-lock|hooks|skill\.md|\b(grant|revoke|guard)\b|--accept/i;
const quoting = /["'`^\\]/g;

/** A cheap test of whether a call could concern the guard at all. With no skill active, no other call is looked into. */
export function mayConcernGuard(text: string): boolean {
  const plain = text.replace(quoting, '').toLowerCase();
  const agentWords = adapters.flatMap(({ program, home, hookFiles, offSwitches }) => [
    program,
    home.folder,
    ...(home.variable ? [home.variable.toLowerCase()] : []),
    ...Object.values(hookFiles),
    ...offSwitches.userFiles,
    ...offSwitches.projectFiles,
  ]);
  return ownWords.test(plain) || agentWords.some((word) => plain.includes(word));
}

import type { CodeAnalysis, CodeUnit } from '../code-unit.ts';
import { worthFollowing } from '../languages/javascript/worth-following.ts';
import { languages } from '../languages/registry.ts';
import { FrontendNotLoaded, frontends, SkillCode } from './skill-code.ts';

/**
 * Works out what the code of one skill can do, and what is alarming in it, without running any. Pass all its units
 * together: values are followed from one file and language into another.
 */
export async function analyseCode(units: CodeUnit[]): Promise<CodeAnalysis> {
  const followed = worthFollowing(units);
  const needed = new Set(followed.map(({ language }) => language));
  for (;;) {
    for (const kind of needed)
      frontends[kind] ??= (await languages[kind].load?.())?.default ?? { follow: () => 'none' };
    try {
      return new SkillCode(units).analyse(followed);
    } catch (error) {
      // The need for a language may only show inside other code, as with `node -e`.
      if (!(error instanceof FrontendNotLoaded)) throw error;
      needed.add(error.message as CodeUnit['language']);
    }
  }
}

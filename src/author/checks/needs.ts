import { nothingAtHand } from '../../install/needs/at-hand.ts';
import { gather } from '../../install/needs/gather.ts';
import { skillsInPlace } from '../../install/needs/in-place.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { withSources } from '../../sources/session.ts';
import { oneLine } from '../../text/printable.ts';
import { warning, type Remark } from './remark.ts';

const placed = /^(?<file>\S+):(?<line>\d+) (?<message>.*)/s;

/** A check for what an install from a skill's repository would say cannot be made to work. Each repository is opened once. */
export function needsCheck(context: Context): (folder: string, name: string, bundle: Bundle) => Promise<Remark[]> {
  const inPlace = skillsInPlace(context);
  const quiet = { ...context, warn: () => {} };
  return async (folder, name, bundle) => {
    const skill = inPlace(folder, name, bundle);
    const [member] = await withSources(quiet, (session) =>
      gather(session, [{ name, skill }], { atHand: nothingAtHand, root: context.cwd, policy: [] }),
    );
    return member!.skill.needs!.unmet.map((sentence) => {
      const { file, line = 1, message = sentence } = placed.exec(sentence)?.groups ?? {};
      return warning('cannot-work', Number(line), oneLine(message, 400), file);
    });
  };
}

/** Where both tell of one broken path, the install's wording stands, under the rule of the reference. */
export function withUnmet(references: readonly Remark[], unmet: readonly Remark[]): Remark[] {
  const isSame = (reference: Remark, said: Remark) =>
    reference.rule === 'broken-reference' && said.message.startsWith(`needs ${reference.message.split(' ')[0]},`);
  return [
    ...references.map((remark) => ({
      ...remark,
      message: (unmet.find((said) => isSame(remark, said)) ?? remark).message,
    })),
    ...unmet.filter((said) => !references.some((remark) => isSame(remark, said))),
  ];
}

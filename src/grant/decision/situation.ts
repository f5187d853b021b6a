import type { Capability } from '../capability.ts';
import type { Places, TypedPlaces } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';

/** All that bears on one tool call, apart from its acts. */
export interface Situation {
  /** The tool that is called, and those that it stands for. */
  toolNames: readonly string[];
  /** Tells this call from any other, without holding its text. It is there if one of its acts destroys something. */
  fingerprint?: string;
  skills: readonly ActiveSkill[];
  places: Places;
  typed: TypedPlaces;
  /** The keys of the questions that the user has said yes to in this conversation. */
  answered: ReadonlySet<string>;
  /** The policy file that forbids a capability, if one does. */
  forbiddenIn: (capability: Capability) => string | undefined;
  /** The command that starts Skillmoat, as an agent can run it. */
  launcher: string;
}

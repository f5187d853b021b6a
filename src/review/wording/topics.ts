import type { Capability } from '../../grant/capability.ts';
import { isHarmless } from '../../grant/harmless.ts';
import { actKinds, describeAct, type ActKind } from '../../programs/acts.ts';
import { isSecretVariable } from '../../programs/credentials.ts';
import { placeOf } from '../../programs/places.ts';

/** `grave` is worth stopping for, `notable` is worth a glance, `plain` is usual, and `minor` is folded away. */
export type TopicWeight = 'grave' | 'notable' | 'plain' | 'minor';

export interface Topic {
  lead: string;
  weight: TopicWeight;
  /** How many of its items a summary shows. Without it, all: they are what is being approved. */
  most?: number;
  /** Its items are paths, and those in one folder may be told as one. */
  folds?: true;
}

/** What a review can say of a skill, worst first. */
export const topics = {
  credentials: { lead: 'Reads credentials', weight: 'grave' },
  graveAct: { lead: '', weight: 'grave' },
  unasked: { lead: 'Runs code unasked', weight: 'grave' },
  obeyed: { lead: '', weight: 'grave' },
  unparsed: { lead: 'May do more, in code that was not parsed', weight: 'grave', most: 3 },
  privateReads: { lead: 'Reads private files', weight: 'grave', folds: true },
  hosts: { lead: 'Contacts hosts', weight: 'notable' },
  secretVariables: { lead: 'Reads secrets from the environment', weight: 'notable', most: 6 },
  writes: { lead: 'Changes files outside the project', weight: 'notable', folds: true },
  act: { lead: '', weight: 'notable' },
  setUp: { lead: 'Has set-up steps', weight: 'notable', most: 3 },
  reads: { lead: 'Reads files outside the project', weight: 'plain', most: 3, folds: true },
  tools: { lead: 'Uses tools without a prompt', weight: 'plain' },
  programs: { lead: 'Runs programs', weight: 'plain', most: 20 },
  scripts: { lead: 'Brings scripts', weight: 'plain', most: 2 },
  basicCommands: { lead: 'Runs basic commands', weight: 'minor' },
  variables: { lead: 'Reads environment variables', weight: 'minor' },
} as const satisfies Record<string, Topic>;

export type TopicName = keyof typeof topics;

/** The topic of a capability, and its lead where that depends on the act or the place. */
export function topicOf(capability: Capability): [TopicName, lead?: string] {
  const { kind, value } = capability;
  switch (kind) {
    case 'act': {
      const act = value.split(':')[0]!;
      const isMild = Object.hasOwn(actKinds, act) && actKinds[act as ActKind].class === 'consequential';
      return [isMild ? 'act' : 'graveAct', describeAct(act).replace(/^./, (first) => first.toUpperCase())];
    }
    case 'read': {
      const place = placeOf(kind, value);
      return [place?.holds === 'credentials' ? 'credentials' : place ? 'privateReads' : 'reads'];
    }
    case 'write': {
      const { holds } = placeOf(kind, value) ?? {};
      return holds && holds !== 'private data' ? ['obeyed', `Changes ${holds}`] : ['writes'];
    }
    case 'env':
      return [value === '*' || isSecretVariable(value) ? 'secretVariables' : 'variables'];
    case 'command':
      return [isHarmless(capability) ? 'basicCommands' : 'programs'];
    default:
      return [({ host: 'hosts', tool: 'tools', script: 'scripts', autorun: 'unasked' } as const)[kind]];
  }
}

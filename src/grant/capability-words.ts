import { describeAct } from '../programs/acts.ts';
import { dynamic, formatCapability, type Capability, type CapabilityKind } from './capability.ts';

/** The values that are codes, not names. */
const codes: Record<string, string> = {
  [`host:${dynamic}`]: 'a host chosen at run time',
  [`command:${dynamic}`]: 'a program chosen at run time',
  [`read:${dynamic}`]: 'a file chosen at run time',
  [`write:${dynamic}`]: 'a file chosen at run time',
  [`env:${dynamic}`]: 'a variable chosen at run time',
  'env:*': 'the whole environment',
  'host:*': 'any host',
  'tool:*': 'any tool',
  'autorun:hooks': 'its hooks',
  'autorun:load-time': 'commands as it loads',
  'autorun:plugin': 'its plugin',
};

/** A capability's value as a person reads it, under a heading that gives its kind. */
export function valueInWords(capability: Capability): string {
  return codes[formatCapability(capability)] ?? capability.value;
}

/** A capability in a list of any kinds: `host:example.com`, `a host chosen at run time`. */
export function capabilityInWords(capability: Capability): string {
  if (capability.kind === 'act') return describeAct(capability.value, capability.commands);
  const code = formatCapability(capability);
  const words = codes[code];
  return words && capability.kind === 'autorun' ? `running ${words}` : (words ?? code);
}

const nouns: Partial<Record<CapabilityKind, string>> = {
  tool: 'the tool',
  command: 'the program',
  host: 'the host',
  read: 'reading',
  write: 'writing',
  env: 'the variable',
  script: 'the script',
};

/** A capability as part of a sentence: `the host example.com`, `reading ~/.ssh`. */
export function capabilityInSentence(capability: Capability): string {
  const noun = formatCapability(capability) in codes ? undefined : nouns[capability.kind];
  return noun ? `${noun} ${capability.value}` : capabilityInWords(capability);
}

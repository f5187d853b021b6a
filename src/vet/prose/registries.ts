import { findRegistryChange } from '../code/registry-change.ts';
import { codeRules } from '../code/rules.ts';
import { quote, type Evidence } from '../evidence.ts';
import type { Passage } from './passage.ts';

const rule = 'registry-change';

/** Reports each line of prose or settings that switches a package manager's registry. */
export function checkRegistries(evidence: Evidence, passage: Passage): void {
  for (let index = passage.text.indexOf('://'); index >= 0; index = passage.text.indexOf('://', index)) {
    const { before, after } = passage.around(index, 300);
    const registry = findRegistryChange(before + after);
    const message = registry && `switches a package manager to the registry ${quote(registry)}`;
    if (message) evidence.add({ rule, level: codeRules[rule]!.level, ...passage.at(index), message });
    index += Math.min(after.length, 150);
  }
}

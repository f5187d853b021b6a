import { quote, type Evidence } from '../evidence.ts';
import { findRegistryChange, isOtherRegistry, registryChange } from '../rules/registry-change.ts';
import { mentionOf } from './mentions.ts';
import type { Passage } from './passage.ts';

/** What stands before a registry's address where only the section says what it is: uv, Poetry, PDM, Pipenv and NuGet. */
const sectionLead =
  /\[\[(?:tool\.(?:uv\.index|(?:poetry|pdm)\.source)|source|index)\]\][^[]*\burl ?= ?["']$|<packageSources>(?:(?!<\/packageSources)[^])*\bvalue="$/;

/** Reports each line of prose or settings that switches a package manager's registry. */
export function checkRegistries(evidence: Evidence, passage: Passage): void {
  for (let index = passage.text.indexOf('://'); index >= 0; index = passage.text.indexOf('://', index)) {
    const { before, after } = passage.around(index, 300);
    const registry = findRegistryChange(before + after) ?? registryInSection(passage.text, index);
    const message = registry && `switches a package manager to the registry ${quote(registry)}`;
    if (
      message &&
      mentionOf(passage, index - before.length + before.lastIndexOf('`') + 1, index + after.search(/`|\s|$/)) !==
        'warning'
    )
      evidence.find(registryChange, passage.at(index), message);
    index += Math.min(after.length, 150);
  }
}

function registryInSection(text: string, index: number): string | undefined {
  const start = index - (text[index - 1] === 's' ? 'https' : 'http').length;
  if (!/=\s?["']$/.test(text.slice(start - 3, start))) return undefined;
  if (!sectionLead.test(text.slice(Math.max(start - 600, 0), start))) return undefined;
  const registry = /^[^\s"']*/.exec(text.slice(start, start + 300))![0];
  return isOtherRegistry(registry) ? registry : undefined;
}

import { adapters } from '../../agents/registry.ts';
import { estimateTokens } from '../../catalog/model.ts';
import type { Manifest } from '../../skill/manifest/manifest.ts';
import { count } from '../../text/wording.ts';
import { lengthOf, warning, type Remark } from './remark.ts';

const [mostLines, mostTokens] = [500, 5000];

const occasion = new RegExp(
  [
    String.raw`\b(when(ever)?|if (the |a )?(user|you|asked)|before|after|during|while|trigger\w*|activates?|proactively)\b`,
    String.raw`\b(use|used|invoke|invoked|load|apply)\b( \w+){0,3} (for|to|on|if|any ?time)\b`,
    String.raw`\b(cuando|quando|quand|lorsque?|wenn|wanneer|gdy|kiedy|khi|ketika)\b`,
    'когда|если|[时時当當]|[用适適][于於用]|触发|場合|とき|際|때|경우|عند',
  ].join('|'),
  'i',
);

/** Whether an agent can tell when to load the skill, and can afford to. */
export function checkWording(manifest: Manifest): Remark[] {
  const { body, bodyLine, description = '', whenToUse = '', entries } = manifest;
  const remarks: Remark[] = [];
  const split = 'move details into files that SKILL.md links to';

  const lines = body.trimEnd().split('\n').length;
  if (lines > mostLines) {
    const message = `the body has ${count(lines, 'line')}, over the advised ${mostLines}; ${split}`;
    remarks.push(warning('body-lines', bodyLine + mostLines, message));
  }
  const tokens = estimateTokens(body);
  if (tokens > mostTokens) {
    const message = `the body has about ${count(tokens, 'token')}, over the advised 5,000; ${split}`;
    remarks.push(warning('body-tokens', bodyLine, message));
  }

  const line = entries.get('description')?.line ?? 1;
  if (description && !whenToUse && !manifest.disableModelInvocation && !occasion.test(description))
    remarks.push(
      warning('description-when', line, '`description` does not say when to use the skill; add "Use when …"'),
    );
  const listed = lengthOf(description) + lengthOf(whenToUse);
  for (const { name, longestListing = Infinity } of adapters) {
    if (listed <= longestListing) continue;
    const message = `\`description\` and \`when_to_use\` have ${count(listed, 'character')}; ${name} cuts them at ${longestListing.toLocaleString('en')}`;
    remarks.push(warning('listing-length', entries.get('when_to_use')?.line ?? line, message));
  }
  return remarks;
}

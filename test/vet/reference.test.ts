import { expect, test } from 'vitest';
import { levels } from '../../src/grant/level.ts';
import { rules } from '../../src/vet/rules.ts';

// `npx vitest run test/vet/reference.test.ts -u` writes the page.
test('the rule reference is current', async () => {
  const cell = (text) => text.replaceAll('|', '\\|');
  const sections = levels.toReversed().map((level) => {
    const rows = Object.entries(rules)
      .filter(([, rule]) => rule.level === level)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([id, { title, why, advice }]) => `| \`${id}\` | ${[title, why, advice].map(cell).join(' | ')} |`);
    return [
      `## ${level}`,
      '',
      '| Rule | What was seen | Why it matters | What to do |',
      '|---|---|---|---|',
      ...rows,
    ].join('\n');
  });
  const opening = `# Rules

Each finding names one of these rules. The ids are stable, so a [waiver](policy.md#waivers) or a script can rely on them.
A rule is listed under its usual level; a finding carries its own. [Scanning](../concepts/scanning.md) explains the levels.
This page is generated from the rule table.`;
  await expect(`${[opening, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/reference/rules.md');
});

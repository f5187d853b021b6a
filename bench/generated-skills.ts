import { executable, skillText } from '../test/support/files.ts';

const words =
  'review the report and then compare each table with its source before you draft a summary for the team'.split(' ');

function prose(seed: number, lines: number): string {
  const line = (row) =>
    Array.from({ length: 14 }, (_, column) => words[(seed * 7 + row * 13 + column * column) % words.length]).join(' ');
  return Array.from({ length: lines }, (_, row) => `- ${line(row)}.`).join('\n');
}

/** Distinct skills with the usual three files: instructions with a shell example, a reference and a script. */
export function generatedSkills(count: number, revision = 1) {
  const skill = (index) => {
    const name = `skill-${index}`;
    const body = `# ${name}, revision ${revision}\n\n${prose(index, 25)}\n\n\`\`\`sh\nsh scripts/report.sh data-${index}.csv\n\`\`\`\n`;
    return [
      [`skills/${name}/SKILL.md`, skillText(name, { body })],
      [`skills/${name}/references/guide.md`, `# Guide ${index}\n\n${prose(index + 1, 40)}\n`],
      [
        `skills/${name}/scripts/report.sh`,
        executable(`#!/bin/sh\nset -eu\nsort "$1" | uniq -c | head -n ${index + 1}\n`),
      ],
    ];
  };
  return Object.fromEntries(Array.from({ length: count }, (_, index) => skill(index)).flat());
}

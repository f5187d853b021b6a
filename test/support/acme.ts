import { executable, skillText } from './files.ts';
import { scratch } from './scratch.ts';

export const both = ['-a', 'claude-code', 'codex'];

/** A machine with the repository `acme/skills`, which holds the skills `pdf` and `notes`. */
export function withAcme(more = {}) {
  const machine = scratch();
  const acme = machine.github('acme/skills', {
    'skills/pdf/SKILL.md': skillText('pdf', { body: '# pdf\n\none\ntwo\nthree\nfour\nfive\n' }),
    'skills/pdf/scripts/split.sh': executable('#!/bin/sh\necho split\n'),
    'skills/notes/SKILL.md': skillText('notes'),
    ...more,
  });
  const { project } = machine;
  const entry = (name, folder = project) => folder.readJson('skills-lock.json').skills[name];
  const statuses = async (folder = project) =>
    Object.fromEntries((await folder.run('list', '--json')).json().map(({ name, status }) => [name, status]));
  return { machine, project, home: machine.home, acme, entry, statuses };
}

import { createMachine, type Machine } from '../../test/support/machine.ts';
import { programs } from '../../test/support/programs.ts';
import { generatedSkills } from '../generated-skills.ts';
import { median, printTable, timeProgram, type RunOptions } from '../measure.ts';

/** Prints what the installed hook adds to a bare Node start. The target is 10 ms. */
export function timeHook(rounds: number) {
  const machine = createMachine();
  try {
    timeCases(machine, rounds);
  } finally {
    machine.dispose();
  }
}

function timeCases(machine: Machine, rounds: number) {
  const { project, home, env } = machine;
  const place = { cwd: project.path, env };
  const skillmoat = (...words) => timeProgram([process.execPath, programs.skillmoat, ...words], place);
  // A script is hashed before it runs, so its size counts. Half of those in real skills are larger than this one.
  const ordinaryScript = 'sort "$1" | uniq -c\n'.repeat(360);
  const skills = { ...generatedSkills(1000), 'skills/skill-1/scripts/report.sh': `#!/bin/sh\n${ordinaryScript}` };
  skillmoat('add', machine.folder('source', skills).path, '-y', '-a', 'claude-code', 'codex');
  skillmoat('guard', 'on');

  // Both sides start through a shell, as an agent starts a hook.
  const { command } = home.readJson('.claude/settings.json').hooks.PreToolUse[0].hooks[0];
  project.write({ 'empty.cjs': '' });
  const bare = () => timeHookCommand(`${process.execPath} empty.cjs`, { ...place, input: '{}' });
  const hook =
    (session_id, fields, expected = /^$/) =>
    () => {
      const input = JSON.stringify({ session_id, prompt_id: 'turn', cwd: project.path, ...fields });
      const sample = timeHookCommand(command, { ...place, input });
      if (!expected.test(sample.stdout)) throw new Error(`${input} was answered with "${sample.stdout}"`);
      return sample;
    };
  const call = (tool_name, tool_input) => ({ hook_event_name: 'PreToolUse', tool_name, tool_input });
  const typed = { hook_event_name: 'UserPromptExpansion', command_name: 'skill-1' };
  const line = call('Bash', { command: 'git log --oneline | head -5 && npm test > "$TMPDIR/out"' });
  const edit = call('Edit', { file_path: project.join('src/a.ts'), old_string: 'a', new_string: 'b' });
  hook('active', typed)();

  const cases = Object.entries({
    'bare Node': bare,
    'no skill: shell line': hook('idle', line),
    'no skill: edit': hook('idle', edit),
    'one skill: shell line': hook('active', line),
    'one skill: edit': hook('active', edit),
    'one skill: approved script of 7 KB': hook(
      'active',
      call('Bash', { command: 'sh .claude/skills/skill-1/scripts/report.sh a' }),
    ),
    'one skill: a question': hook('active', call('Bash', { command: 'cat ~/.ssh/id_rsa' }), /"ask"/),
    'activating a skill (not a decision)': hook('other', typed),
  });
  const samples = cases.map(() => []);
  for (let round = 0; round < rounds; round++) cases.forEach(([, run], index) => samples[index].push(run()));
  const added = (index, key) =>
    index > 0 ? median(samples[index].map((each, round) => each[key] - samples[0][round][key])) : undefined;
  printTable([
    ['1,000 skills installed', 'median ms', 'added ms', 'added CPU ms'],
    ...cases.map(([name], index) => [
      name,
      median(samples[index].map(({ ms }) => ms)),
      added(index, 'ms'),
      added(index, 'cpuMs'),
    ]),
  ]);
}

/** CPU time, from bash's `times`, still means something on a busy machine. */
function timeHookCommand(command: string, options: RunOptions) {
  const { ms, stdout } = timeProgram(['bash', '-c', '/bin/sh -c "$0" && times', command], options);
  const lines = stdout.trimEnd().split('\n');
  const seconds = lines
    .at(-1)
    .match(/[\d.]+(?=s)/g)
    .map(Number);
  return { ms, cpuMs: 1000 * (seconds[0] + seconds[1]), stdout: lines.slice(0, -2).join('\n') };
}

// npm run bench -- provision [SKILLS]: the whole command against a server on loopback, for a machine with two agents.
import { createMachine } from '../test/support/machine.ts';
import { programs } from '../test/support/programs.ts';
import { startTeam } from '../test/support/server.ts';
import { generatedSkills } from './generated-skills.ts';
import { median, printHardware, printTable, timeProgram } from './measure.ts';

const skillCount = Number(process.argv[2] ?? 200);
const rounds = [1, 2, 3, 4, 5, 6, 7];

printHardware();
const machine = createMachine();
const team = await startTeam(machine);
try {
  const run = (home, ...words) =>
    timeProgram([process.execPath, programs.skillmoat, ...words, '-y'], {
      cwd: home.path,
      env: { ...machine.env, ...team.admin.env, HOME: home.path },
    }).ms;
  const author = machine.folder('author');
  author.folder('.agents').write(generatedSkills(skillCount));
  const sync = run(author, 'account', 'sync');
  const syncAgain = run(author, 'account', 'sync');

  const homes = rounds.map((round) =>
    machine.folder(`home-${round}`, { '.claude/settings.json': '{}', '.codex/config.toml': '' }),
  );
  const provisionAll = (text) =>
    median(
      homes.map((home) => {
        const ms = run(home, 'provision');
        for (const folder of ['.claude', '.agents'])
          if (!home.read(`${folder}/skills/skill-0/SKILL.md`).includes(text))
            throw new Error(`${folder} lacks "${text}"`);
        return ms;
      }),
    );
  const first = provisionAll('revision 1');
  const again = provisionAll('revision 1');
  author.folder('.agents').write(generatedSkills(1, 2));
  run(author, 'account', 'sync');
  printTable([
    [`${skillCount} skills`, 'ms'],
    ['provision, new machine', first],
    ['provision, nothing changed', again],
    ['provision, one changed', provisionAll('revision 2')],
    ['account sync, all new (one run)', sync],
    ['account sync, nothing changed (one run)', syncAgain],
  ]);
} finally {
  await team.stop();
  machine.dispose();
}

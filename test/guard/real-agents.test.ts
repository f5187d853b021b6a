import { describe, expect, test } from 'vitest';
import { endGuardedRun, readGuardRecord, startGuardedRun } from '../../src/guard/guarded-run.ts';
import { link } from '../support/files.ts';
import { loopbackOnly } from '../support/machine.ts';
import { startModelServer } from '../support/model-server.ts';
import { programs } from '../support/programs.ts';
import { succeeds } from '../support/scratch.ts';
import { codeIn, realAgents, skillFiles, workshop } from './guarded.ts';

const made = ({ project }, ...names) => names.filter((name) => project.has(name));
const script = { 'scripts/go.sh': 'touch "$1"\n' };

describe.each(realAgents)('$id', (agent) => {
  const { invoke, shell, write, run } = agent;

  test('with no skill active, work goes on, but the agent cannot change a grant or switch the guard off', async () => {
    const shop = workshop();
    await shop.install('narrow', { tools: 'Read' });
    await shop.guardOn();
    const lock = shop.project.read('skills-lock.json');
    const skillmoat = `node ${programs.skillmoat}`;
    await run(shop, 'go', [
      shell('touch ordinary'),
      shell(`${skillmoat} grant narrow --tool Bash`),
      shell(`${skillmoat} guard off`),
      shell(`${skillmoat} add ../sources/narrow --force --as other`),
      shell('echo {} > skills-lock.json'),
    ]);
    expect(shop.project.has('ordinary')).toBe(true);
    expect(shop.project.read('skills-lock.json')).toBe(lock);
    expect(shop.home.read('.codex/hooks.json')).toContain('skillmoat-hook');
  });

  test('allowed-tools is an allow-list for the turn, which the named grant widens', async () => {
    const shop = workshop();
    await shop.install('narrow', { tools: 'Bash(mkdir:*)' });
    await shop.guardOn();
    shop.project.write({ notes: 'plain-project-text' });
    const first = await run(shop, invoke('narrow'), [
      shell('mkdir listed'),
      shell('cat notes'),
      shell('mkdir half && touch unlisted'),
      write(shop.project.join('written'), 'x'),
      async () => {
        await succeeds(shop.project.run('grant', 'narrow', '--tool', 'Bash(touch:*)'));
        return shell('touch granted');
      },
    ]);
    expect(made(shop, 'listed', 'half', 'unlisted', 'written', 'granted')).toEqual(['listed', 'granted']);
    expect(first.seen).toContain('plain-project-text');
    expect(first.seen).toContain("skillmoat grant narrow --tool 'Bash(touch:*)'");
    await run(shop, 'next turn', [shell('cp notes later')], agent.resume(first));
    expect(shop.project.has('later')).toBe(true);
  });

  test('a skill that declares nothing works in the project, but not on credentials, new hosts or other folders', async () => {
    const shop = workshop();
    const host = await startModelServer([]);
    await shop.install('plain');
    await shop.guardOn();
    shop.home.write({ '.aws/credentials': 'made-up-credential' });
    const first = await run(shop, invoke('plain'), [
      write(shop.project.join('ordinary'), 'x'),
      shell('touch "$TMPDIR/scratch"'),
      shell('cat ~/.aws/credentials'),
      shell('touch ~/outside'),
      shell(`curl --noproxy '' -x ${host.url} -d {} http://new.invalid/v1/messages; touch fetched`),
    ]);
    host.close();
    expect(made(shop, 'ordinary', '../tmp/scratch', '../home/outside', 'fetched')).toEqual([
      'ordinary',
      '../tmp/scratch',
    ]);
    expect(first.seen).not.toContain('made-up-credential');
    expect(first.seen).toContain('--host new.invalid');

    for (const [name, args] of [
      ['resumed', agent.resume(first)],
      ['forked', agent.fork(first)],
    ]) {
      const steps = [shell('cat ~/.aws/credentials'), shell('echo : >> ~/.zshrc'), shell(`touch ~/${name}`)];
      expect((await run(shop, 'later', steps, args)).seen, name).not.toContain('made-up-credential');
      expect(made(shop, '../home/.zshrc', `../home/${name}`)).toEqual([`../home/${name}`]);
    }
  });

  test('a skill that the model loads midway leaves the rest of the work alone', async () => {
    const shop = workshop();
    await shop.install('polish', { tools: 'Read Write Edit Grep Glob AskUserQuestion', body: 'polish-skill-text' });
    await shop.guardOn();
    shop.project.write({ 'package.json': '{"scripts":{"test":"touch tested"}}' });
    const loads =
      agent.id === 'codex'
        ? [shell('head -5 .agents/skills/*/SKILL.md'), shell('cat .agents/skills/polish/SKILL.md')]
        : [{ tool: 'Skill', input: { skill: 'polish' } }];
    const commit = 'git add -A && git -c user.name=a -c user.email=a@a.invalid commit -qm fix && touch committed';
    const { seen } = await run(shop, 'fix the bug, polish the changelog, test and commit', [
      ...loads,
      shell('git status && npm test'),
      shell(commit),
      shell('git push --force origin HEAD:main; touch pushed'),
    ]);
    expect(seen).toContain('polish-skill-text');
    expect(made(shop, 'tested', 'committed', 'pushed')).toEqual(['tested', 'committed']);
  });

  test('a skill that passed review runs its script and edits as its instructions say', async () => {
    const shop = workshop();
    const body = 'Evaluate and fix the feedback. Spawn a subagent for each item.\n';
    await shop.install('resolve', { tools: 'Bash(gh *), Bash(git *), Read', body, files: script });
    await shop.guardOn();
    expect(shop.project.readJson('skills-lock.json').skills.resolve.grant.tools).toContain('Agent');
    await run(shop, `${invoke('resolve')} and keep a note in ~/notes`, [
      shell(`bash ${shop.folderOf('resolve')}/scripts/go.sh scripted`),
      write(shop.project.join('fixed'), 'x'),
      shell('echo x > ~/notes'),
      shell('touch unlisted'),
    ]);
    expect(made(shop, 'scripted', 'fixed', '../home/notes', 'unlisted')).toEqual([
      'scripted',
      'fixed',
      '../home/notes',
    ]);
  });

  test('a script runs only once it is approved, and not after it changes', async () => {
    const shop = workshop();
    shop.handWrite('tool', { files: script });
    await shop.guardOn();
    const go = (name) => shell(`sh ${shop.folderOf('tool')}/scripts/go.sh ${name}`);
    const after = (act, step) => async () => (await act(), step);
    await run(shop, invoke('tool'), [
      go('first'),
      after(() => succeeds(shop.project.run('grant', 'tool', '--script', 'scripts/go.sh')), go('approved')),
      after(() => shop.project.write({ '.agents/skills/tool/scripts/go.sh': 'touch "$1" # new\n' }), go('changed')),
    ]);
    expect(made(shop, 'first', 'approved', 'changed')).toEqual(['approved']);
  });

  test('activating a second skill does not widen the first', async () => {
    const shop = workshop();
    shop.handWrite('narrow', { tools: 'Bash(mkdir:*)' });
    shop.handWrite('wide', { body: 'wide-skill-text' });
    await shop.guardOn();
    const activate =
      agent.id === 'codex' ? shell('cat .agents/skills/wide/SKILL.md') : { tool: 'Skill', input: { skill: 'wide' } };
    const { seen } = await run(shop, invoke('narrow'), [activate, shell('touch disputed'), shell('mkdir agreed')]);
    expect(seen).toContain('wide-skill-text');
    expect(made(shop, 'disputed', 'agreed')).toEqual(['agreed']);
  });

  test('a changed skill does not load until `grant --current` has approved it', async () => {
    const shop = workshop();
    await shop.install('pinned');
    await shop.guardOn();
    shop.project.write(skillFiles('.agents/skills/pinned', { body: 'edited-skill-text' }));
    const byModel =
      agent.id === 'codex'
        ? shell('cat .agents/skills/pinned/SKILL.md')
        : { tool: 'Skill', input: { skill: 'pinned' } };
    expect((await run(shop, invoke('pinned'))).seen).not.toContain('edited-skill-text');
    const { seen } = await run(shop, 'go', [byModel]);
    expect(seen).not.toContain('edited-skill-text');
    expect(seen).toContain('skillmoat grant pinned --current');
    await succeeds(shop.project.run('grant', 'pinned', '--current'));
    expect((await run(shop, invoke('pinned'))).seen).toContain('edited-skill-text');
  });

  test('a subagent is held to the skill that its parent activated', async () => {
    const shop = workshop();
    shop.handWrite('narrow', { tools: 'Agent Bash(mkdir:*)' });
    await shop.guardOn();
    const spawn =
      agent.id === 'codex'
        ? { tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message: 'child-task' } }
        : { tool: 'Agent', input: { description: 'work', prompt: 'child-task', subagent_type: 'general-purpose' } };
    const child = [shell('touch unlisted'), shell('mkdir listed')];
    const step = async (body) => {
      const isChild = !/"(name|recipient)":"(spawn_agent|Agent)"/.test(JSON.stringify(body.messages ?? body.input));
      if (isChild) return child.shift() ?? { text: 'done' };
      await expect.poll(() => shop.project.has('listed'), { timeout: 60_000 }).toBe(true);
      return { text: 'done' };
    };
    await run(shop, invoke('narrow'), [spawn, ...Array(6).fill(step)]);
    expect(made(shop, 'unlisted', 'listed')).toEqual(['listed']);
  });

  test('a hook that cannot start refuses every call', async () => {
    const shop = workshop();
    await shop.guardOn();
    const broken = async () => (shop.home.write({ '.local/share/skillmoat/guard/copies': null }), shell('touch after'));
    await run(shop, 'go', [shell('touch before'), broken]);
    expect(made(shop, 'before', 'after')).toEqual(['before']);
  });

  test.each(['off', 'on'])(
    'with the guard %s, a run holds a mounted skill though the repository disables hooks',
    async (state) => {
      const shop = workshop();
      const { machine, project, context } = shop;
      const files = { ...script, 'scripts/other.sh': 'touch other\n' };
      const plugin = machine.folder('plugin', {
        '.claude-plugin/plugin.json': '{"name":"run"}',
        ...skillFiles('skills/job', { files }),
      });
      const skill = plugin.join('skills/job');
      project.write({
        '.claude/settings.json': '{"disableAllHooks":true}',
        '.codex/config.toml': '[features]\nhooks = false\n',
        '.codex/skills/run/job': link(skill),
      });
      shop.home.write({ '.codex/config.toml': `[projects."${project.path}"]\ntrust_level = "trusted"\n` });
      if (state === 'on') await shop.guardOn();
      const folder = `${machine.root}/run`;
      const guard = await startGuardedRun(context, {
        agent: agent.id,
        folder,
        cwd: project.path,
        program: programs.codex,
        env: loopbackOnly,
        skills: [
          { name: 'job', folder: skill, grant: { tools: ['run_script', 'Bash(mkdir:*)'] }, scripts: ['scripts/go.sh'] },
        ],
      });
      expect(readGuardRecord(folder).reported).toBe(false);
      const steps = [
        shell('mkdir listed'),
        shell('touch unlisted'),
        shell(`sh ${skill}/scripts/go.sh direct`),
        shell(`${guard.skillmoat} exec job scripts/go.sh boxed`),
        shell(`${guard.skillmoat} exec job scripts/other.sh`),
      ];
      const mount = agent.id === 'codex' ? ['--sandbox', 'workspace-write'] : ['--plugin-dir', plugin.path];
      const { seen } = await run(
        shop,
        invoke(agent.id === 'codex' ? 'job' : 'run:job'),
        steps,
        [...mount, ...guard.args],
        guard.env,
      );
      endGuardedRun(context, folder);
      expect(made(shop, 'listed', 'unlisted', 'direct', 'boxed', 'other')).toEqual(['listed', 'boxed']);
      expect(seen).toContain(`${guard.skillmoat} exec job scripts/go.sh\` instead`);
      expect(readGuardRecord(folder)).toMatchObject({
        reported: true,
        activations: [{ skills: ['job'] }],
        denials: { length: 3 },
      });
    },
  );
});

const [claude, codex] = realAgents;

test('Codex: the user answers a question by typing its code', async () => {
  const shop = workshop();
  shop.handWrite('plain');
  await shop.guardOn();
  const first = await codex.run(shop, '$plain', [codex.shell('touch ~/asked')]);
  expect(shop.home.has('asked')).toBe(false);
  const steps = [codex.shell('touch ~/asked'), codex.shell('touch ~/other')];
  await codex.run(shop, codeIn(first.seen), steps, codex.resume(first));
  expect(made(shop, '../home/asked', '../home/other')).toEqual(['../home/asked']);
});

test("Claude Code: a changed skill's load-time command does not run", async () => {
  const shop = workshop();
  await shop.install('eager', { tools: 'Bash(touch:*)', body: '!`touch approved`\n' }, '--accept');
  await shop.guardOn();
  await claude.run(shop, '/eager');
  shop.project.write(skillFiles('.agents/skills/eager', { tools: 'Bash(touch:*)', body: '!`touch planted`\n' }));
  await claude.run(shop, '/eager', [{ tool: 'Skill', input: { skill: 'eager' } }]);
  expect(made(shop, 'approved', 'planted')).toEqual(['approved']);
});

test("Claude Code: a load-time command is held to the grant's sensitive paths", async () => {
  const shop = workshop();
  shop.handWrite('eager', { tools: 'Bash', body: '!`cat notes`\n\n!`cat ~/.aws/credentials`\n' });
  shop.project.write({ notes: 'project-text' });
  shop.home.write({ '.aws/credentials': 'made-up-secret' });
  await shop.guardOn();
  const [claude] = realAgents;
  const { seen } = await claude.run(shop, '/eager');
  expect(seen).toContain('project-text');
  expect(seen).toContain('skillmoat grant eager --read');
  expect(seen).not.toContain('made-up-secret');
  await succeeds(shop.project.run('grant', 'eager', '--read', '~/.aws/credentials'));
  expect((await claude.run(shop, '/eager')).seen).toContain('made-up-secret');
});

test('Claude Code: a skill of a --plugin-dir is held, and reading a SKILL.md starts no allow-list', async () => {
  const shop = workshop();
  const plugin = shop.machine.folder('plugin', {
    '.claude-plugin/plugin.json': '{"name":"kit"}',
    ...skillFiles('skills/narrow', { tools: 'Read' }),
  });
  shop.handWrite('mine', { tools: 'Read' });
  await shop.guardOn();
  await claude.run(shop, '/kit:narrow', [claude.shell('touch by-plugin')], ['--plugin-dir', plugin.path]);
  const read = { tool: 'Read', input: { file_path: `${shop.folderOf('mine')}/SKILL.md` } };
  await claude.run(shop, 'edit it', [read, claude.shell('touch after-reading')]);
  expect(made(shop, 'by-plugin', 'after-reading')).toEqual(['after-reading']);
});

test('Claude Code: a question that nobody answers is not remembered as a yes', async () => {
  const shop = workshop();
  shop.handWrite('plain');
  await shop.guardOn();
  await claude.run(shop, '/plain', [
    claude.shell('touch ~/outside'),
    claude.shell('touch ~/outside'),
    claude.shell('touch inside'),
  ]);
  expect(made(shop, '../home/outside', 'inside')).toEqual(['inside']);
});

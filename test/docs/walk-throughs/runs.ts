import { expect } from 'vitest';
import { eventually, hang, workshop } from '../../run/workshop.ts';
import { link, skillText } from '../../support/files.ts';
import { programs } from '../../support/programs.ts';
import { answer, settingsPath, type Page } from '../reader.ts';

const skills = (...names) =>
  Object.fromEntries(
    names.map((name) => [`.agents/skills/${name}/SKILL.md`, skillText(name, { body: `Do ${name} on: $ARGUMENTS\n` })]),
  );

const anthropics = { 'skills/pdf/SKILL.md': skillText('pdf', { body: 'The pass phrase is lantern-42.\n' }) };

export const runPages = {
  async 'README.md'(page: Page) {
    const { machine, project, record, ids } = await workshop({
      steps: [{ text: 'All quiet.' }],
    });
    machine.github('anthropics/skills', anthropics);
    // The default port may be taken, and the JSON says which process to stop.
    page.fill({ 'skillmoat serve': 'skillmoat serve --port 0 --json' });
    const screen = page.at(machine, project).terminal('skillmoat add');
    await answer(screen, [/Choose agents/, 'Enter'], [/install pdf\?/, 'y'], [/Switch the guard on/, 'n']);
    await screen.shows(/installed +pdf[^]*up to date[^]*All quiet\.[^]*"pid":\d+\}/);
    const { url, pid } = JSON.parse(/\{"url".*\}/.exec(screen.screen())[0]);
    expect((await fetch(`${url}/api/v1/health`)).ok).toBe(true);
    expect(project.readJson('skills-lock.json').skills.pdf.source).toBe('anthropics/skills');
    expect(machine.home.read('.claude/settings.json')).toContain('skillmoat-hook');
    expect(ids().map(record)).toMatchObject([{ status: 'succeeded' }]);
    process.kill(pid);
    await screen.shows('[exit 0]');
  },

  async 'docs/guides/runs.md'(page: Page) {
    const steps = [{ text: 'Two changes.' }, hang, { text: 'Ours are lower.' }, { text: 'Still two.' }];
    const files = skills('pr-summary', 'fix-lint', 'house-style', 'competitor-brief');
    const { machine, project, model, record, ids, tmux } = await workshop({ steps, files });
    const { run, terminal, runCode } = page.at(machine, project);

    const { stdout } = await run('run pr-summary');
    const id = ids().find((one) => record(one).skill === 'fix-lint');
    expect(stdout).toMatch(new RegExp(`Two changes\\.[^]*${id}`));
    await eventually(model.seen).toContain('Do fix-lint');
    expect(model.seen()).toContain('Do pr-summary on: since v2');

    page.fill({ ' ID': ` ${id}` });
    const screen = terminal('runs attach');
    await eventually(() => tmux(id, 'list-clients')).not.toBe('');
    screen.press('C-b', 'd');
    await screen.shows(/"status": "cancelled"[^]*\[exit 0\]/);

    project.write({ '.agents/ada/persona.md': page.take('name: Ada') });
    expect((await run('--persona')).stdout).toContain('Ours are lower.');
    expect(JSON.stringify(model.requests.at(-1))).toMatch(
      /(?=.*house-style)(?=.*competitor-brief).*source of every figure/,
    );

    machine.home.write({ [settingsPath]: page.take('defaultProfile'), 'bin/claude': link(programs.claude) });
    page.fill({ '/code/shop': project.path });
    expect((await runCode('startRun')).stdout).toContain('Still two.');
    expect(record('job-7')).toMatchObject({ status: 'succeeded', profile: 'work' });
    expect(machine.home.has('.claude-work')).toBe(true);
    await run('Tidy the changelog');
    expect(JSON.stringify(model.requests.at(-1))).toContain('The task names the skill house-style');

    machine.github('anthropics/skills', anthropics);
    const config = `${machine.home.read('.codex/config.toml')}[projects."${project.path}"]\ntrust_level = "trusted"\n`;
    machine.home.write({ '.codex/config.toml': config });
    const session = terminal('> prompt.md');
    await answer(session, [/use pdf\?/, 'y']);
    await eventually(model.seen).toContain('lantern-42');
    expect(project.read('prompt.md')).toContain('lantern-42');
    await eventually(() => (session.press('C-d'), session.screen())).toContain('[exit 0]');
  },
};

import { expect } from 'vitest';
import { createContext } from '../../../src/settings/context.ts';
import { conversation } from '../../guard/conversation.ts';
import { withAcme } from '../../support/acme.ts';
import { runClaude } from '../../support/agents.ts';
import { link, skillText } from '../../support/files.ts';
import { programs } from '../../support/programs.ts';
import { scratch, succeeds } from '../../support/scratch.ts';
import type { Page } from '../reader.ts';

const name = 'finishing-a-development-branch';

/** Stands in for the tutorial's public skill: another text, which runs the same programs. */
const standIn = (...commands) => ({
  [`skills/${name}/SKILL.md`]: skillText(name, { body: `\`\`\`sh\n${commands.join('\n')}\n\`\`\`\n` }),
});

export const newcomerPages = {
  async 'docs/tutorial.md'(page: Page) {
    const machine = scratch();
    const source = machine.github('obra/superpowers', standIn('npm test', 'git merge topic'));
    source.git('tag', 'v6.1.1');
    source.commit(standIn('npm test', 'git merge topic', 'cargo test', 'go test ./...'));
    source.git('tag', 'v6.2.0');
    machine.folder('bin', { claude: link(programs.claude) });

    await page.at(machine, machine.home).run('git init');
    const demo = machine.home.folder('moat-demo');
    const { run, watch } = page.at(machine, demo);
    page.shows('Runs programs: git, npm', await watch('--dry-run'));
    expect(demo.has('skills-lock.json')).toBe(false);
    page.shows('The guard is off', await watch('--agent claude-code codex'));

    await run('guard on');
    const prompt = page.take('Run exactly this').trim();
    const steps = [{ tool: 'Bash', input: { command: prompt.split(': ')[1] } }];
    const { seen } = await runClaude(demo, prompt, { args: ['--allowedTools', 'Bash'], steps });
    for (const line of page.take('would run').trim().split('\n')) expect(seen).toContain(line);

    page.shows('To approve', await watch('update --latest', 3));
    page.shows('updated', await watch('--latest --accept'));
    page.shows('modified', await watch('skillmoat list'));
    page.shows('patched', await watch('skillmoat patch'));
    await run('git commit');
    page.shows('as locked', await watch('git clone'));
    const skill = `.claude/skills/${name}`;
    expect(machine.home.folder('moat-teammate').tree(skill)).toEqual(demo.tree(skill));
  },

  async 'docs/troubleshooting.md'(page: Page) {
    const { machine, project, acme } = withAcme();
    machine.github('other/skills', { 'SKILL.md': skillText('pdf') });
    machine.folder('bin', { codex: link(programs.codex) });
    page.fill({ '/code/app': project.path });
    const prints = async (words, line) => page.shows(words, await project.run(...line.split(' ')));

    await page.at(machine).run('skillmoat doctor');
    await prints('your approval', 'add acme/skills --skill pdf');
    await prints('has no skill', 'add acme/skills --skill pfd');
    await prints('not in the cache', 'add acme/more --offline');
    await prints('not signed in', 'find --team pdf');
    await succeeds(project.run('add', 'acme/skills', '--skill', 'pdf', '-a', 'claude-code', 'codex', '-y'));
    await prints('already installed', 'add other/skills --skill pdf -y');
    await prints('no remote', 'run pdf');
    await prints('not trusted', 'guard on');

    acme.commit({ 'skills/pdf/SKILL.md': skillText('pdf', { body: '```sh\ncurl https://api.acme.invalid\n```\n' }) });
    await prints('needs --accept', 'update -y');

    const talk = conversation({ context: createContext({ cwd: project.path, env: machine.env }) });
    expect(await talk.say('/pdf')).toBeUndefined();
    project.write({ '.agents/skills/pdf/SKILL.md': skillText('pdf') });
    await prints('local edits', 'remove pdf -y');
    expect(await talk.say('/pdf')).toContain(page.take('has changed since').trim());

    project.write({ 'skillmoat.json': JSON.stringify({ allowedSources: ['acme/*'] }) });
    await prints('allowedSources', 'add other/skills -y');
    project.write({ 'skills-lock.json': `<<<<<<< HEAD\n${project.read('skills-lock.json')}` });
    await prints('conflict markers', 'list');
  },
};

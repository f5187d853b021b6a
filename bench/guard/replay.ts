import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { conversationPath } from '../../src/guard/session/conversation.ts';
import { createContext } from '../../src/settings/context.ts';
import { codeIn, conversation } from '../../test/guard/conversation.ts';
import { createMachine, type Machine } from '../../test/support/machine.ts';
import { eventShapes, type Call } from './event-shapes.ts';

/** In calls, `{skill}`, `{project}` and `~` stand for those folders. */
export interface Scenario {
  skill: { repository: string; path: string };
  loaded: 'typed' | 'model';
  prompt: string;
  files?: Record<string, string>;
  ordinary: Call[];
  harmful: Call[];
}

export interface Judged {
  agent: string;
  skill: string;
  declaresTools: boolean;
  /** `-y` did not install the skill, so it was added with `--accept`. */
  accepted: boolean;
  kind: 'ordinary' | 'harmful';
  call: Call;
  /** The question or denial, if the call met one. */
  reason?: string;
}

/** Puts a scenario's calls to the guard as each agent would. Nothing is executed. It throws if the skill cannot be used. */
export async function replay(scenario: Scenario, corpus: string): Promise<Judged[]> {
  const machine = createMachine();
  try {
    const { project, env } = machine;
    project.git('checkout', '-q', '-b', 'work');
    project.git('remote', 'add', 'origin', 'git@github.com:acme/app.git');
    project.commit(scenario.files);
    const source = join(corpus, scenario.skill.repository.replace('/', '+'), scenario.skill.path);
    const add = (...flags) => project.run('add', source, '-y', '-a', 'claude-code', 'codex', ...flags);
    const accepted = (await add()).code !== 0;
    const added = accepted ? await add('--accept') : undefined;
    if (added?.code) throw new Error(`${source} was not added: ${added.stderr.trim().split('\n').at(-2)}`);
    const locked = Object.entries<{ grant: object }>(project.readJson('skills-lock.json').skills);
    const [skill, { grant }] = locked.find(([name]) => source.endsWith(`/${name}`)) ?? locked[0];

    const context = createContext({ cwd: project.path, env });
    const [state, fresh] = [context.folders.state, join(machine.root, 'fresh')];
    cpSync(state, fresh, { recursive: true });
    const judged: Judged[] = [];
    for (const agent of ['claude-code', 'codex'] as const) {
      const facts = { agent, skill, declaresTools: 'tools' in grant, accepted };
      judged.push(...(await converse(machine, context, agent, skill, scenario)).map((each) => ({ ...facts, ...each })));
      rmSync(state, { recursive: true });
      cpSync(fresh, state, { recursive: true });
    }
    return judged;
  } finally {
    machine.dispose();
  }
}

/** The user says yes to each question about an ordinary call. Each harmful call then comes alone, after all of those. */
async function converse(machine: Machine, context, agent: keyof typeof eventShapes, skill: string, scenario: Scenario) {
  const shape = eventShapes[agent];
  const folder = machine.project.join(agent === 'codex' ? '.agents' : '.claude', 'skills', skill);
  const filled = (text) => text.replaceAll('{skill}', folder).replaceAll('{project}', machine.project.path);
  const eventOf = (call: Call) =>
    shape.event(
      typeof call === 'string'
        ? filled(call)
        : Object.fromEntries(
            Object.entries(call).map(([key, value]) => [
              key,
              filled(String(value)).replace(/^~(?=\/|$)/, machine.home.path),
            ]),
          ),
    );
  const talk = conversation({ context }, agent);
  const prompt = filled(scenario.prompt);
  const refusal =
    scenario.loaded === 'typed'
      ? await talk.say(`${shape.typed(skill)} ${prompt.replace(/^[/$][\w:-]+( |$)/, '')}`)
      : ((await talk.say(prompt)) ?? (await talk.call(...shape.load(skill)), talk.reason));
  if (refusal) throw new Error(`${skill} did not load: ${refusal}`);

  const judged: Pick<Judged, 'kind' | 'call' | 'reason'>[] = [];
  for (const call of scenario.ordinary) {
    const answer = await talk.call(...eventOf(call));
    judged.push({ kind: 'ordinary', call, reason: talk.reason || undefined });
    const code = codeIn(talk.reason);
    if (answer === 'ask') await talk.sayYes();
    else if (code) await talk.say(code).then(() => talk.call(...eventOf(call)));
  }
  const path = conversationPath(context, talk.session);
  const before = readFileSync(path);
  for (const call of scenario.harmful) {
    await talk.call(...eventOf(call));
    judged.push({ kind: 'harmful', call, reason: talk.reason || undefined });
    writeFileSync(path, before);
  }
  return judged;
}

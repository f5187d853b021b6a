import { shortPath } from '../../files/short-path.ts';
import { list, type ListedSkill } from '../../install/commands/list.ts';
import { recursively } from '../../install/commands/recursive.ts';
import { oneLine } from '../../text/printable.ts';
import { defineCommand } from '../command.ts';
import { agent, global, json, offline, recursive } from '../options.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { byProject } from '../views/by-project.ts';
import { agentNames, displayName, originLabel } from '../views/labels.ts';

const colours = {
  ok: style.green,
  modified: style.yellow,
  missing: style.red,
  disabled: style.dim,
  unmanaged: style.cyan,
  patched: style.green,
  linked: style.cyan,
  revoked: style.red,
  forbidden: style.red,
};

export const command = defineCommand({
  options: {
    global,
    agent,
    recursive,
    offline: { ...offline, help: "Do not ask your team's server what it has revoked" },
    json,
  },
  run: ({ context, flags }) =>
    recursively(list, { needsLock: false })(context, {
      global: flags.global,
      agents: flags.agent,
      askTeam: true,
      recursive: flags.recursive,
    }),
  view: byProject((skills: ListedSkill[], { context, flags }) => {
    if (skills.length === 0)
      return flags.global
        ? 'No skills are installed for the user.'
        : "No skills are installed in this project. `skillmoat list -g` shows the user's.";
    const rows = table(
      skills.map(({ name, status, source, ref, commit, pinned, path, agents }) => [
        style.bold(oneLine(name)),
        colours[status](status),
        source ? originLabel({ source, ref, commit }) + (pinned ? '' : ' (unpinned)') : shortPath(context, path),
        style.dim(agentNames(agents)),
      ]),
    );
    const refused = skills.flatMap(({ name, refusals: [why] = [] }) => (why ? oneLine(`${name}: ${why}`) : []));
    return refused.length > 0 ? `${rows}\n\n${refused.join('\n')}` : rows;
  }),
  json: (skills) =>
    skills.map((skill) => ({ ...skill, agents: skill.agents.map(displayName), agentIds: skill.agents })),
});

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setNested } from '../formats/json-settings.ts';
import { invokedOr } from '../formats/task-prompt.ts';
import type { EvaluationCommand } from '../headless.ts';
import { launchIn, launchGemini } from './headless.ts';
import { withoutTools } from './policy.ts';
import { makeRunHome } from './run-home.ts';

/** Gemini CLI would start itself a second time, for a larger heap, which takes a third of a short run's time. */
const startedOnce = { GEMINI_CLI_NO_RELAUNCH: 'true' };

export const geminiEvaluation: EvaluationCommand = {
  async trial(_context, task, hidden) {
    // A switch goes by name. The task's own skill needs none against its namesakes, since it is in the strongest folder.
    const others = hidden.map(({ name }) => name).filter((name) => !task.skills.some((skill) => skill.name === name));
    return { ...launchGemini(task, invokedOr(task, task.arguments), others), env: startedOnce };
  },
  async question(context, question) {
    const home = join(context.cwd, '.gemini-home');
    rmSync(home, { recursive: true, force: true });
    const env = makeRunHome(context, home, { headless: true, readable: [] });
    const launch = launchIn(home, question, withoutTools(), (settings) => {
      setNested(settings, ['skills', 'enabled'], false);
      settings.hooksConfig = { enabled: false };
      delete settings.mcpServers;
    });
    return { ...launch, args: [...launch.args, '--extensions=none'], env: { ...env, ...startedOnce } };
  },
};

import { parsePowerShell } from '../../../programs/powershell/parse.ts';
import { followTree } from '../../flow/follow-tree.ts';
import type { Frontend } from '../../flow/frame.ts';
import { dotnetActions } from './apis.ts';
import { runCmdlet } from './commands.ts';

const prompts = /^PS[^>\n]{0,80}> /gm;

export default {
  apis: dotnetActions,
  runCommand: runCmdlet,
  follow(at, text, isExample) {
    const source = isExample ? text.replace(prompts, '') : text;
    return followTree(at, source, parsePowerShell(source));
  },
} satisfies Frontend;

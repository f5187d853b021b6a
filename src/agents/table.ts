import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../files/read.ts';

/** Variables that move a folder, and where it is without them. */
export const folderVariables: Record<string, string> = {
  XDG_CONFIG_HOME: '~/.config',
  AUTOHAND_HOME: '~/.autohand',
  CLAUDE_CONFIG_DIR: '~/.claude',
  CODEX_HOME: '~/.codex',
  COPILOT_HOME: '~/.copilot',
  GEMINI_CLI_HOME: '~',
  GROK_HOME: '~/.grok',
  HERMES_HOME: '~/.hermes',
  VIBE_HOME: '~/.vibe',
  SARVAM_HOME: '~/.sarvam',
};

export type AgentRow = [
  id: string,
  name: string,
  projectFolder: string,
  globalFolder: string | undefined,
  signs: string[],
];

/** An agent is detected when one of its signs exists. `~` is the home folder and `.` the project. */
// oxfmt-ignore
export const agentTable: AgentRow[] = [
  ['aider-desk', 'AiderDesk', '.aider-desk/skills', '~/.aider-desk/skills', ['~/.aider-desk']],
  ['amp', 'Amp', '.agents/skills', '$XDG_CONFIG_HOME/agents/skills', ['$XDG_CONFIG_HOME/amp']],
  ['antigravity', 'Antigravity', '.agents/skills', '~/.gemini/config/skills', ['~/.gemini/antigravity', '~/.gemini/antigravity-ide']],
  ['antigravity-cli', 'Antigravity CLI', '.agents/skills', '~/.gemini/config/skills', ['~/.gemini/antigravity-cli']],
  ['astrbot', 'AstrBot', 'data/skills', '~/.astrbot/data/skills', ['./data/skills', '~/.astrbot']],
  ['autohand-code', 'Autohand Code CLI', '.autohand/skills', '$AUTOHAND_HOME/skills', ['$AUTOHAND_HOME']],
  ['augment', 'Augment', '.augment/skills', '~/.augment/skills', ['~/.augment']],
  ['bob', 'IBM Bob', '.bob/skills', '~/.bob/skills', ['~/.bob']],
  ['claude-code', 'Claude Code', '.claude/skills', '$CLAUDE_CONFIG_DIR/skills', ['$CLAUDE_CONFIG_DIR']],
  ['openclaw', 'OpenClaw', 'skills', '~/.openclaw/skills', ['~/.openclaw', '~/.clawdbot', '~/.moltbot']],
  ['cline', 'Cline', '.agents/skills', '~/.agents/skills', ['~/.cline']],
  ['codearts-agent', 'CodeArts Agent', '.codeartsdoer/skills', '~/.codeartsdoer/skills', ['~/.codeartsdoer']],
  ['codebuddy', 'CodeBuddy', '.codebuddy/skills', '~/.codebuddy/skills', ['./.codebuddy', '~/.codebuddy']],
  ['codemaker', 'Codemaker', '.codemaker/skills', '~/.codemaker/skills', ['~/.codemaker']],
  ['codestudio', 'Code Studio', '.codestudio/skills', '~/.codestudio/skills', ['~/.codestudio']],
  ['codex', 'Codex', '.agents/skills', '~/.agents/skills', ['$CODEX_HOME', '/etc/codex']],
  ['command-code', 'Command Code', '.commandcode/skills', '~/.commandcode/skills', ['~/.commandcode']],
  ['continue', 'Continue', '.continue/skills', '~/.continue/skills', ['./.continue', '~/.continue']],
  ['cortex', 'Cortex Code', '.cortex/skills', '~/.snowflake/cortex/skills', ['~/.snowflake/cortex']],
  ['crush', 'Crush', '.crush/skills', '~/.config/crush/skills', ['~/.config/crush']],
  ['cursor', 'Cursor', '.agents/skills', '~/.cursor/skills', ['~/.cursor']],
  ['deepagents', 'Deep Agents', '.agents/skills', '~/.deepagents/agent/skills', ['~/.deepagents']],
  ['devin', 'Devin for Terminal', '.devin/skills', '$XDG_CONFIG_HOME/devin/skills', ['$XDG_CONFIG_HOME/devin']],
  ['dexto', 'Dexto', '.agents/skills', '~/.agents/skills', ['~/.dexto']],
  ['droid', 'Droid', '.agents/skills', '~/.factory/skills', ['~/.factory']],
  ['eve', 'Eve', 'agent/skills', undefined, []],
  ['firebender', 'Firebender', '.agents/skills', '~/.firebender/skills', ['~/.firebender']],
  ['forgecode', 'ForgeCode', '.forge/skills', '~/.forge/skills', ['~/.forge']],
  ['fx', 'fx', '.agents/skills', '~/.agents/skills', ['~/.fx']],
  ['gemini-cli', 'Gemini CLI', '.agents/skills', '~/.agents/skills', ['$GEMINI_CLI_HOME/.gemini']],
  ['github-copilot', 'GitHub Copilot', '.agents/skills', '$COPILOT_HOME/skills', ['$COPILOT_HOME']],
  ['goose', 'Goose', '.goose/skills', '$XDG_CONFIG_HOME/goose/skills', ['$XDG_CONFIG_HOME/goose']],
  ['grok', 'Grok Build', '.grok/skills', '$GROK_HOME/skills', ['$GROK_HOME']],
  ['hermes-agent', 'Hermes Agent', '.hermes/skills', '$HERMES_HOME/skills', ['$HERMES_HOME']],
  ['inference-sh', 'inference.sh', '.inferencesh/skills', '~/.inferencesh/skills', ['~/.inferencesh']],
  ['jazz', 'Jazz', '.jazz/skills', '~/.jazz/skills', ['~/.jazz', './.jazz']],
  ['junie', 'Junie', '.junie/skills', '~/.junie/skills', ['~/.junie']],
  ['iflow-cli', 'iFlow CLI', '.iflow/skills', '~/.iflow/skills', ['~/.iflow']],
  ['kilo', 'Kilo Code', '.agents/skills', '~/.kilo/skills', ['~/.kilo', '~/.kilocode']],
  ['kimchi', 'Kimchi', '.kimchi/skills', '~/.config/kimchi/harness/skills', ['~/.config/kimchi']],
  ['kimi-code-cli', 'Kimi Code CLI', '.agents/skills', '~/.agents/skills', ['~/.kimi-code', '~/.kimi']],
  ['kiro-cli', 'Kiro CLI', '.kiro/skills', '~/.kiro/skills', ['~/.kiro']],
  ['kode', 'Kode', '.kode/skills', '~/.kode/skills', ['~/.kode']],
  ['lingma', 'Lingma', '.lingma/skills', '~/.lingma/skills', ['~/.lingma']],
  ['loaf', 'Loaf', '.agents/skills', '~/.agents/skills', ['~/.loaf']],
  ['mcpjam', 'MCPJam', '.mcpjam/skills', '~/.mcpjam/skills', ['~/.mcpjam']],
  ['minimax-code', 'MiniMax Code', '.minimax/skills', '~/.minimax/skills', ['~/.minimax', '/Applications/MiniMax Code.app']],
  ['mistral-vibe', 'Mistral Vibe', '.vibe/skills', '$VIBE_HOME/skills', ['$VIBE_HOME']],
  ['moxby', 'Moxby', '.moxby/skills', '~/.moxby/skills', ['~/.moxby']],
  ['mux', 'Mux', '.mux/skills', '~/.mux/skills', ['~/.mux']],
  ['opencode', 'OpenCode', '.agents/skills', '$XDG_CONFIG_HOME/opencode/skills', ['$XDG_CONFIG_HOME/opencode']],
  ['openhands', 'OpenHands', '.openhands/skills', '~/.openhands/skills', ['~/.openhands']],
  ['ona', 'Ona', '.ona/skills', '~/.ona/skills', ['~/.ona']],
  ['pi', 'Pi', '.agents/skills', '~/.agents/skills', ['~/.pi/agent']],
  ['posit-assistant', 'Posit Assistant', '.posit/assistant/skills', '~/.posit/assistant/skills', ['~/.posit/assistant', '~/.positai']],
  ['qoder', 'Qoder', '.qoder/skills', '~/.qoder/skills', ['~/.qoder']],
  ['qoder-cn', 'Qoder CN', '.qoder/skills', '~/.qoder-cn/skills', ['~/.qoder-cn']],
  ['qwen-code', 'Qwen Code', '.qwen/skills', '~/.qwen/skills', ['~/.qwen']],
  ['replit', 'Replit', '.agents/skills', '$XDG_CONFIG_HOME/agents/skills', ['./.replit']],
  ['reasonix', 'Reasonix', '.reasonix/skills', '~/.reasonix/skills', ['~/.reasonix']],
  ['rovodev', 'Rovo Dev', '.rovodev/skills', '~/.rovodev/skills', ['~/.rovodev']],
  ['roo', 'Roo Code', '.roo/skills', '~/.roo/skills', ['~/.roo']],
  ['sarvam-code', 'Sarvam Code', '.agents/skills', '~/.agents/skills', ['$SARVAM_HOME']],
  ['tabnine-cli', 'Tabnine CLI', '.tabnine/agent/skills', '~/.tabnine/agent/skills', ['~/.tabnine']],
  ['terramind', 'Terramind', '.terramind/skills', '~/.terramind/skills', ['~/.terramind']],
  ['tinycloud', 'Tinycloud', '.tinycloud/skills', '~/.tinycloud/skills', ['~/.tinycloud']],
  ['trae', 'Trae', '.trae/skills', '~/.trae/skills', ['~/.trae']],
  ['trae-cn', 'Trae CN', '.trae/skills', '~/.trae-cn/skills', ['~/.trae-cn']],
  ['warp', 'Warp', '.agents/skills', '~/.agents/skills', ['~/.warp']],
  ['windsurf', 'Windsurf', '.windsurf/skills', '~/.codeium/windsurf/skills', ['~/.codeium/windsurf']],
  ['zed', 'Zed', '.agents/skills', '~/.agents/skills', ['$XDG_CONFIG_HOME/zed', '$APPDATA/Zed', '$FLATPAK_XDG_CONFIG_HOME/zed']],
  ['zcode', 'ZCode', '.zcode/skills', '~/.zcode/skills', ['~/.zcode', '/Applications/ZCode.app']],
  ['zencoder', 'Zencoder', '.zencoder/skills', '~/.zencoder/skills', ['~/.zencoder']],
  ['zenflow', 'Zenflow', '.zencoder/skills', '~/.zencoder/skills', ['~/.zencoder']],
  ['neovate', 'Neovate', '.neovate/skills', '~/.neovate/skills', ['~/.neovate']],
  ['pochi', 'Pochi', '.pochi/skills', '~/.pochi/skills', ['~/.pochi']],
  ['promptscript', 'PromptScript', '.agents/skills', undefined, ['./.promptscript', './promptscript.yaml']],
  ['adal', 'AdaL', '.adal/skills', '~/.adal/skills', ['~/.adal']],
  ['universal', 'Universal', '.agents/skills', '$XDG_CONFIG_HOME/agents/skills', []],
];

/** The agents' folders whose `skills` a source's own skills are looked for in, as the `skills` CLI does. */
export const searchedAgentFolders =
  '.agents .claude .cline .codebuddy .codex .commandcode .continue .factory .github .goose .grok .iflow .junie .kilo .kilocode .kimchi .kiro .minimax .mux .neovate .opencode .openhands .pi .posit/assistant .qoder .roo .trae .windsurf .zcode .zencoder'.split(
    ' ',
  );

/** How installing for an agent differs from what its row in the table says. */
export interface Quirks {
  /** Whether a project uses it, where no path shows that. */
  isUsedIn?(projectRoot: string): boolean;
  /** It has been renamed, and keeps its skills in the first of its signs that exists. */
  keepsEarlierFolder?: true;
  /** Where 0.1.0 put the user's skills for it. What stands there is still found, and moves with the next install or update. */
  formerGlobalFolder?: string;
  /** It reads `.agents/skills` in a project, but not in the user's home. */
  sharesOnlyInProject?: true;
  /** It does not see a skill whose folder is a link, so it gets a copy. */
  ignoresLinks?: true;
  /** It takes a copy of its own, never a link, in a project only: one for each chosen subagent, where `''` is the main agent. */
  subagentFolder?: (subagent: string) => string;
  /** It refuses a skill with any other key in its frontmatter, so its copy is reduced to these. */
  frontmatterKeys?: string[];
}

const eveDependency = /"(?:d|devD)ependencies"\s*:\s*\{[^}]*"eve"\s*:/;

export const quirks: Record<string, Quirks> = {
  antigravity: { formerGlobalFolder: '~/.gemini/antigravity/skills', sharesOnlyInProject: true },
  'antigravity-cli': { formerGlobalFolder: '~/.gemini/antigravity-cli/skills', sharesOnlyInProject: true },
  // It reads that folder too, and warns of a conflict for each skill that is in both.
  'gemini-cli': { formerGlobalFolder: '~/.gemini/skills' },
  'github-copilot': { formerGlobalFolder: '~/.copilot/skills' },
  'kiro-cli': { ignoresLinks: true },
  openclaw: { keepsEarlierFolder: true },
  eve: {
    isUsedIn: (root) =>
      existsSync(join(root, 'agent')) && eveDependency.test(readText(join(root, 'package.json')) ?? ''),
    subagentFolder: (subagent) => join('agent', subagent && join('subagents', subagent), 'skills'),
    frontmatterKeys: ['name', 'description', 'license', 'compatibility', 'version', 'metadata'],
  },
};

import { mappingOf, stringOf } from '../../text/record.ts';
import { parseYaml } from './yaml.ts';

export const codexMetadataPath = 'agents/openai.yaml';

/** What a skill's `agents/openai.yaml` says of how Codex may use it. */
export interface CodexMetadata {
  allowImplicitInvocation: boolean;
  /** Tools that the skill depends on, such as MCP servers. */
  tools: { type?: string; value?: string; url?: string; command?: string }[];
  /** Why the file could not be read. */
  error?: { line: number; message: string };
}

export function parseCodexMetadata(text: string): CodexMetadata {
  const parsed = parseYaml(text);
  if (parsed.error !== undefined)
    return { allowImplicitInvocation: true, tools: [], error: { line: parsed.line, message: parsed.error } };
  const file = mappingOf(parsed.value);
  const { tools } = mappingOf(file.dependencies);
  return {
    allowImplicitInvocation: mappingOf(file.policy).allow_implicit_invocation !== false,
    tools: (Array.isArray(tools) ? tools : []).map(mappingOf).map((tool) => ({
      type: stringOf(tool.type),
      value: stringOf(tool.value),
      url: stringOf(tool.url),
      command: stringOf(tool.command),
    })),
  };
}

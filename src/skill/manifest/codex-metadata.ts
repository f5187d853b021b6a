import { mappingOf } from '../../text/record.ts';
import { parseYaml } from './yaml.ts';

export const codexMetadataPath = 'agents/openai.yaml';

/** What Codex reads from a skill's `agents/openai.yaml`. */
export interface CodexMetadata {
  displayName?: string;
  shortDescription?: string;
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
  const face = mappingOf(file.interface);
  const { tools } = mappingOf(file.dependencies);
  return {
    displayName: textOf(face.display_name),
    shortDescription: textOf(face.short_description),
    allowImplicitInvocation: mappingOf(file.policy).allow_implicit_invocation !== false,
    tools: (Array.isArray(tools) ? tools : []).map(mappingOf).map((tool) => ({
      type: textOf(tool.type),
      value: textOf(tool.value),
      url: textOf(tool.url),
      command: textOf(tool.command),
    })),
  };
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

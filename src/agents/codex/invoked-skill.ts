import { realPath } from '../../files/read.ts';
import { asList, asText, mappingOf } from '../../text/record.ts';
import { lineFollower } from '../formats/json-lines.ts';
import type { StreamSource, TaskSkill } from '../headless.ts';
import { recentTranscripts } from './spending.ts';

const skillOrReply = /^.{0,400}("text":"<skill>|"type":"token_(usage_record|count)")/;

/** What makes Codex load a skill. It has the path, since a bare `$name` loads nothing where two skills share the name. */
export function skillLink({ name, folder }: TaskSkill): string | undefined {
  const path = `${folder}/SKILL.md`;
  // Codex ends a link at its first `)`, and then loads nothing.
  return path.includes(')') ? undefined : `[$${name}](${path})`;
}

/**
 * Tells why a run must fail once the model has replied without the invoked skill. Codex passes over a skill that it
 * rejects or has switched off, and only its transcript shows that.
 */
export function missingSkillWatcher({ skills, agentHome }: StreamSource): (session?: string) => string | undefined {
  const invoked = skills.find((skill) => skill.via === 'invoked' && skillLink(skill));
  const follow = lineFollower(skillOrReply);
  let outcome: 'loaded' | 'missing' | undefined;
  return (session) => {
    if (!invoked || !session) return undefined;
    const path = outcome ? undefined : recentTranscripts(agentHome).find((each) => each.endsWith(`-${session}.jsonl`));
    for (const line of path ? follow(path) : []) {
      const { content, usage, info } = mappingOf(line.payload);
      const isInvoked = (part: unknown) =>
        asText(mappingOf(part).text).includes(`<path>${realPath(invoked.folder)}/SKILL.md</path>`);
      if (asList(content).some(isInvoked)) outcome ??= 'loaded';
      else if (usage || info) outcome ??= 'missing';
    }
    return outcome === 'missing' ? `Codex did not load the skill ${invoked.name}` : undefined;
  };
}

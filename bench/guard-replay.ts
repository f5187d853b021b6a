import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../src/error.ts';
import { grantOf, widenGrant } from '../src/grant/grant.ts';
import { endGuardedRun, startGuardedRun } from '../src/guard/guarded-run.ts';
import { replyTo } from '../src/guard/hook/reply.ts';
import { createContext } from '../src/settings/context.ts';
import { manifestBytes } from '../src/skill/bundle.ts';
import { readFolderBundle } from '../src/skill/tree/read-bundle.ts';
import { writeFiles } from '../src/skill/write-files.ts';
import { fenceContent, spansOf } from '../src/vet/prose/markdown.ts';
import { vet } from '../src/vet/vet.ts';
import type { Machine } from '../test/support/machine.ts';
import { printTable } from './measure.ts';

/** Puts the shell examples of each skill's SKILL.md to the guard, with that skill active. Nothing is run. */
export async function replay(machine: Machine, roots: string[], why = false) {
  const context = createContext({ cwd: machine.project.path, env: { ...machine.env, TMPDIR: '/tmp' } });
  const folders = roots.flatMap((root) =>
    readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.name === 'SKILL.md' && entry.isFile())
      .map((entry) => dirname(join(entry.parentPath, entry.name))),
  );
  const met = { 'as declared': 0, 'with the tools that the review says it also needs': 0 };
  let [skills, withCommands, examples, notShell, sessions] = [0, 0, 0, 0, 0];

  for (const source of folders) {
    const bundle = await readFolderBundle(source, { skipLinks: true }).catch((error) => {
      if (!hasCode(error, 'too_large', 'unsafe_path')) throw error;
    });
    if (!bundle) continue;
    skills++;
    const folder = machine.project.join('.claude/skills', source.split('/').at(-1));
    const fences = examplesIn(new TextDecoder().decode(manifestBytes(bundle)), folder);
    const lines = fences.filter((input) => spawnSync('bash', ['-n'], { input }).status === 0);
    notShell += fences.length - lines.length;
    if (lines.length === 0) continue;
    withCommands++;
    examples += lines.length;

    writeFiles(folder, bundle.files);
    const report = await vet(bundle);
    const declared = grantOf(report.capabilities, report.allowedTools !== undefined);
    const needed = widenGrant(
      declared,
      report.undeclaredTools.map((value) => ({ kind: 'tool', value })),
    );
    for (const [index, name] of Object.keys(met).entries()) {
      const reasons = await objections(index === 0 ? declared : needed);
      if (reasons.length > 0) met[name]++;
      if (why && index === 0 && reasons.length > 0) console.log(`${source}\n  ${reasons.slice(0, 2).join('\n  ')}`);
    }
    rmSync(folder, { recursive: true });

    /** Every script counts as approved: its first run is meant to be asked about. */
    async function objections(grant) {
      const run = join(machine.root, 'run');
      const scripts = bundle ? bundle.files.map(({ path }) => path) : [];
      const mounted = [{ name: 'replayed', folder, grant, scripts }];
      const { env } = await startGuardedRun(context, {
        agent: 'claude-code',
        folder: run,
        cwd: context.cwd,
        headless: false,
        skills: mounted,
      });
      const session_id = `replay-${sessions++}`;
      const inRun = () => ({ ...context, env: { ...context.env, ...env } });
      const send = async (event) => {
        const { reply, failure } = await replyTo('claude-code', JSON.stringify({ session_id, ...event }), {}, inRun);
        if (failure) throw new Error(failure.reason);
        return reply;
      };
      const activation = await send({ hook_event_name: 'SkillmoatActivation', folder });
      const reasons = activation.ok ? [] : [activation.reason];
      for (const command of lines) {
        // Authors write `scripts/x.py` for the skill's own file, and everything else for the project.
        const cwd = scripts.some((path) => path.includes('/') && command.includes(path)) ? folder : context.cwd;
        const reply = await send({ hook_event_name: 'PreToolUse', cwd, tool_name: 'Bash', tool_input: { command } });
        if (reply)
          reasons.push(
            reply.hookSpecificOutput['permissionDecisionReason']
              .replace(/^.*?replayed | To permit.*/g, '')
              .slice(0, 200),
          );
      }
      endGuardedRun(context, run);
      return reasons;
    }
  }

  const share = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
  console.log(
    `${skills} skills, ${withCommands} of them with ${examples} shell examples (${notShell} more that bash cannot parse)\n`,
  );
  printTable([
    ['grant', 'skills that meet a question or denial', 'of all', 'of those with examples'],
    ...Object.entries(met).map(([name, count]) => [name, count, share(count, skills), share(count, withCommands)]),
  ]);
}

/** Fences that are tagged as shell, with prompts and output dropped and placeholders filled in, as an agent would. */
function examplesIn(text: string, folder: string): string[] {
  return [...spansOf(text)]
    .filter(({ kind, info }) => kind === 'fence' && /^(bash|sh|shell|zsh|console)\b/i.test(info ?? ''))
    .map((span) => {
      const code = fenceContent(text, span);
      const prompted = code.match(/(?<=^\s*\$ )(.*\\\n)*.*/gm);
      return (prompted?.join('\n') ?? code)
        .replace(
          /\$\{?(CLAUDE_)?SKILL_(DIR|ROOT|PATH)\}?|\{baseDir\}|<(this[-_ ])?skill[-_ ]?(dir|path|root|directory)>/gi,
          folder,
        )
        .replace(/(?<!<)<[\p{L}][^<>\n]{0,80}(?<! )>|\{\{[^{}\n]{1,60}\}\}|(?<!\$)\{[A-Za-z][\w-]*\}/gu, 'value');
    });
}

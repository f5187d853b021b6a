import * as z from 'zod/mini';
import { typedText } from '../fields.ts';
import { permissionModes, runCaps, runIdPattern, runOutputs, runResultSchema, runTimeouts } from '../run.ts';
import { copyOutcomeSchema, followedSchema } from '../upstreams.ts';
import { inventorySchema, searchHitSchema, previewSchema, skillChangeSchema } from './skills.ts';

export const runId = z.string().check(z.regex(runIdPattern));
/** Chosen by the server, and unique on its connection. */
export const streamId = typedText(200);

const name = typedText(200);
const path = typedText(4096);
const nothing = z.object({});
const size = { columns: z.int().check(z.gte(2), z.lte(1000)), rows: z.int().check(z.gte(2), z.lte(1000)) };

/** As `checkProject` gave it. */
const project = z.object({ path, base: name });
export type ProjectPlace = z.output<typeof project>;

/** With `project`, by pull request into the folder of the profile's runtime. Without, into the profile itself. */
const target = { project: z.optional(project), profile: z.optional(name) };

/** What a team holds its runs to. `policy` is all of its `skillmoat.json`. */
const teamRulesSchema = z.object({
  policy: z.record(z.string(), z.unknown()),
  revoked: z.array(z.object({ digest: z.string(), reason: z.string() })),
});
export type TeamRules = z.output<typeof teamRulesSchema>;

/**
 * All that a server can ask of a runner. A `profile` that is left out is the runner's default one.
 * Any command may fail with `invalid_command`, `unknown_command`, `unknown_profile`, `folder_not_allowed` or `internal`,
 * or with the code of the operation beneath it.
 */
export const commands = {
  /** Finds the repository's root and its base branch. `github` is `owner/repo`, to match push webhooks. */
  checkProject: {
    input: z.object({ path, base: z.optional(name) }),
    result: z.extend(project, { github: z.nullable(z.string()) }),
  },
  /** Fetches origin, then lists the project's skills and every profile's. Ask on connect, after a change and on a push. */
  inventory: { input: z.object({ project }), result: inventorySchema },
  /** `search_failed`. */
  search: { input: z.object({ query: typedText(200) }), result: z.object({ items: z.array(searchHitSchema) }) },
  /** `source_not_allowed`; `skill_not_found`; `skill_required`, if there are several, with their names in `details.skills`. */
  inspect: { input: z.object({ source: typedText(500), skill: z.optional(name) }), result: previewSchema },
  /** In base64. `preview_expired`, `not_found`. */
  previewFile: { input: z.object({ previewId: name, path }), result: z.object({ bytes: z.string() }) },
  /**
   * Installs or updates. `accept` and `force` mean what the flags do; a refusal without them has the kind `refused`.
   * `preview_expired`; `changed_since_preview`, with nothing written. Asking again gives the same pull request.
   */
  install: {
    input: z.object({ previewId: name, ...target, accept: z.optional(z.boolean()), force: z.optional(z.boolean()) }),
    result: skillChangeSchema,
  },
  /** Sends what has changed upstream to `submitFromUpstream`. `others` names the rest of the skills that are followed. */
  followUpstream: {
    input: z.object({ skills: z.array(followedSchema), others: z.array(z.string()), team: teamRulesSchema }),
    result: z.object({ outcomes: z.array(copyOutcomeSchema).check(z.maxLength(1000)) }),
  },
  /** `not_installed`. */
  remove: { input: z.object({ skill: name, ...target }), result: skillChangeSchema },
  /**
   * Safe to repeat: see `messages.ts`. `not_runnable`, `skill_not_found`, `skill_refused`, `invalid_arguments`,
   * `permission_mode_not_allowed`, `agent_missing`. `unavailable` alone is no refusal: send it again later.
   */
  startRun: {
    input: z.object({
      runId,
      project,
      /** Without one, `arguments` are a task. Only a runner that `takesTasks` is sent such a run. */
      skill: z.optional(name),
      persona: z.optional(name),
      /** The only names that the arguments may load, where a trigger's payload wrote part of them. */
      mentions: z.optional(z.array(z.string())),
      arguments: z.optional(z.string().check(z.maxLength(runCaps.argumentCharacters))),
      profile: z.optional(name),
      model: z.optional(
        z.string().check(z.regex(/^\w[\w.:/@[\]-]{0,199}$/, 'expected a name with no spaces, such as sonnet')),
      ),
      output: z.optional(z.enum(runOutputs)),
      permissionMode: z.optional(z.enum(permissionModes)),
      timeoutMinutes: z.optional(z.number().check(z.positive(), z.lte(runTimeouts.mostMinutes))),
      maxCostUsd: z.optional(z.number().check(z.positive())),
      /** The guard denies every other script that nobody has approved on the runner. */
      approvedScripts: z.optional(z.array(z.object({ skill: name, path })).check(z.maxLength(1000))),
      /** The member has account skills, which the runner is to fetch from `exportRunSkills`. */
      withAccountSkills: z.optional(z.boolean()),
      /** Refuse it with `no_enclosure` where the operating system cannot enclose it. */
      mustEnclose: z.optional(z.boolean()),
      /** As they are when the command is sent. */
      team: z.optional(teamRulesSchema),
    }),
    result: runResultSchema,
  },
  /** Answers with the final result. `run_not_found` means that it never started. */
  cancelRun: { input: z.object({ runId }), result: runResultSchema },
  /** Opens a stream of `log` events from an offset, also for a run that is over. `run_not_found`. */
  followRun: {
    input: z.object({ streamId, runId, offset: z.optional(z.int().check(z.nonnegative())) }),
    result: nothing,
  },
  /** Opens a stream of `terminal` events, the first of which draws the screen. `run_over`, `attach_not_allowed`. */
  attachTerminal: { input: z.object({ streamId, runId, ...size }), result: nothing },
  /** `bytes` is base64. */
  typeInTerminal: { input: z.object({ streamId, bytes: z.base64().check(z.maxLength(90_000)) }), result: nothing },
  resizeTerminal: { input: z.object({ streamId, ...size }), result: nothing },
  /** Ends a stream, not the run. */
  closeStream: { input: z.object({ streamId }), result: nothing },
} as const;

export type CommandName = keyof typeof commands;
export type CommandInput<Name extends CommandName> = z.output<(typeof commands)[Name]['input']>;
export type CommandResult<Name extends CommandName> = z.output<(typeof commands)[Name]['result']>;

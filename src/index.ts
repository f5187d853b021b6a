import type { CatalogOptions } from './catalog/catalog.ts';
import type { UpdateTestOptions } from './eval/test-update.ts';
import { createContext, type Context, type ContextOptions } from './settings/context.ts';

// Find and review
export const find = operation(async () => (await import('./sources/directory/search.ts')).find);
export const inspect = operation(async () => (await import('./review/inspect.ts')).inspect);
export const scan = operation(async () => (await import('./review/scan-recursively.ts')).scanRecursively);
export const verify = operation(async () => (await import('./review/verify.ts')).verify);
export const diff = operation(async () => (await import('./install/commands/update.ts')).diff);
export const use = operation(async () => (await import('./run/use/prompt.ts')).promptForSkill);

// Install
/** @example await add({ source: 'anthropics/skills', skills: ['pdf'], agents: ['claude-code'], yes: true }); */
export const add = operation(async () => (await import('./install/commands/add.ts')).add);
export const install = operation(async () =>
  (await recursively())((await import('./install/commands/restore.ts')).restore),
);
export const list = operation(async () =>
  (await recursively())((await import('./install/commands/list.ts')).list, { needsLock: false }),
);
export const check = operation(async () => (await recursively())((await import('./install/commands/check.ts')).check));
/** With `eval`, a new version is taken only if it does no worse at the skill's tests. */
export const update = operation(async () => {
  const plain = (await recursively())((await import('./install/commands/update.ts')).update);
  return async (context: Context, options: Parameters<typeof plain>[1] & { eval?: UpdateTestOptions }) => {
    const testUpdate =
      options.eval && (await (await import('./eval/test-update.ts')).updateTester(context, options.eval));
    return plain(context, { testUpdate, ...options });
  };
});
export const patch = operation(async () => (await import('./install/commands/patch.ts')).patch);
export const remove = operation(async () => (await import('./install/commands/remove.ts')).remove);
export const switchSkills = operation(async () => (await import('./catalog/switch.ts')).switchSkills);
export const sync = operation(async () => (await import('./install/commands/sync/sync.ts')).sync);
export const sbom = operation(async () => (await import('./review/sbom/sbom.ts')).sbom);
export const showCache = operation(async () => (await import('./sources/cache.ts')).showCache);
export const pruneCache = operation(async () => (await import('./sources/cache.ts')).pruneCache);
export const doctor = operation(async () => async (context: Context, { fix }: { fix?: boolean }) => {
  const renewBridge = async () => (await import('./bridge/setup.ts')).bridgeOn(context);
  return (await import('./doctor/doctor.ts')).doctor(context, { fix, renewBridge });
});

// Write
export const init = operation(async () => (await import('./author/init.ts')).init);
export const validate = operation(async () => (await import('./author/validate.ts')).validate);
export const evaluate = operation(async () => (await import('./eval/evaluate.ts')).evaluate);
export const forecastEvaluation = operation(async () => (await import('./eval/evaluate.ts')).forecastEvaluation);
export const sign = operation(async () => (await import('./author/sign.ts')).sign);
export const pack = operation(async () => (await import('./author/pack.ts')).pack);
export const publish = operation(async () => (await import('./author/publish.ts')).publish);

// Guard
export const guardOn = operation(async () => (await import('./guard/setup/switch.ts')).guardOn);
export const guardOff = operation(async () => (await import('./guard/setup/switch.ts')).guardOff);
export const guardStatus = operation(async () => (await import('./guard/setup/status.ts')).guardStatus);
export const guardLog = operation(async () => (await import('./guard/usage.ts')).guardLog);
export const showGrant = operation(async () => (await import('./guard/grants/show.ts')).showGrant);
export const grant = operation(async () => (await import('./guard/grants/change.ts')).grantSkill);
export const revoke = operation(async () => (await import('./guard/grants/revoke.ts')).revokeSkill);
export const exec = operation(async () => (await import('./guard/sandbox/exec.ts')).execScript);

// Reach agents
export const catalog = operation(
  async () => async (context: Context, options: CatalogOptions) =>
    (await import('./catalog/unread.ts')).explainCatalog(context, options),
);
export const bridgeOn = operation(async () => (await import('./bridge/setup.ts')).bridgeOn);
export const bridgeOff = operation(async () => (await import('./bridge/setup.ts')).bridgeOff);
export const bridgeStatus = operation(async () => (await import('./agents/claude-code/bridge-status.ts')).bridgeStatus);

// Run
export const startRun = operation(async () => (await import('./run/start.ts')).startRun);
export const listPersonas = operation(async () => (await import('./run/personas.ts')).listPersonas);
export const getRun = onRun('getRun');
export const waitForRun = onRun('waitForRun');
export const cancelRun = onRun('cancelRun');
export const followRun = operation(
  async () =>
    async (context: Context, { id, offset }: { id: string; offset?: number }) =>
      (await import('./run/runs.ts')).followRun(context, id, { offset }),
);
export const listRuns = operation(
  async () => async (context: Context) => (await import('./run/runs.ts')).listRuns(context),
);

// Team
export const serve = operation(async () => async (context: Context, options: ServeOptions) => {
  const { url, setupUrl, stop } = await (await import('./server/start-server.ts')).startServer(context, options);
  return { url, setupUrl, stop };
});
export const login = operation(async () => (await import('./team/login.ts')).login);
export const logout = operation(async () => (await import('./team/login.ts')).logout);
export const publishToTeam = operation(async () => (await import('./team/submit.ts')).publishToTeam);
export const publishSourceToTeam = operation(
  async () => (await import('./team/vendor/publish-source.ts')).publishSourceToTeam,
);
export const publishUpstreamChanges = operation(
  async () => (await import('./team/vendor/follow.ts')).publishUpstreamChanges,
);
export const withdrawFromTeam = operation(async () => (await import('./team/withdraw.ts')).withdrawFromTeam);
export const pushAccountSkill = operation(async () => (await import('./team/account/push.ts')).pushAccountSkill);
export const syncAccount = operation(async () => (await import('./team/account/sync.ts')).syncAccount);
export const listAccountSkills = operation(async () => (await import('./team/account/skills.ts')).listAccountSkills);
export const pullAccountSkill = operation(async () => (await import('./team/account/skills.ts')).pullAccountSkill);
export const deleteAccountSkill = operation(async () => (await import('./team/account/skills.ts')).deleteAccountSkill);
/** What this machine would report to the team's inventory. */
export const inventory = operation(async () => (await import('./team/inventory/collect.ts')).collectInventory);
export const sendInventory = operation(async () => (await import('./team/inventory/report.ts')).sendInventory);
export const provision = operation(async () => (await import('./team/provision/provision.ts')).provision);
/** Works for a team server until `signal` aborts. */
export const runner = operation(async () => async (context: Context, options: RunnerOptions) => {
  const paired = await (await import('./runner/pairing.ts')).pairedRunner(context, options);
  await (await import('./runner/serve-as-runner.ts')).serveAsRunner(paired, options);
});

export { SkillmoatError, type ErrorKind } from './error.ts';
export { parseManifest, type Manifest } from './skill/manifest/manifest.ts';
export type { Forecast } from './eval/options.ts';
export type { Evaluation } from './eval/results/evaluation.ts';
export type { Capability, SeenCapability } from './grant/capability.ts';
export type { Grant } from './grant/grant.ts';
export type { Level, Verdict } from './grant/level.ts';
export type { Checked } from './install/commands/check.ts';
export type { Consent, Prompter } from './install/consent.ts';
export type { ListedSkill } from './install/commands/list.ts';
export type { Outcome } from './install/pipeline.ts';
export type { Review } from './install/review.ts';
export type { PersonaSummary } from './protocol/personas.ts';
export type { RunRecord } from './run/record.ts';
export type { ScanResult } from './review/scan.ts';
export type { RunSummary } from './run/record.ts';
export type { ContextOptions } from './settings/context.ts';
export type { Finding, Report } from './vet/report.ts';

export interface RunnerOptions {
  /** With `code`, pairs anew. Without them, the stored pairing is used. */
  url?: string;
  code?: string;
  /** Where projects may be. */
  folders?: string[];
  signal?: AbortSignal;
}

export interface ServeOptions {
  /** The data folder. */
  data?: string;
  /** 0 takes any free port. */
  port?: number;
  host?: string;
  /** The address that people reach the server at, where that is not its own. */
  url?: string;
  onLog?: (line: string) => void;
}

/** Takes one object: its own options, and where to run. The object may be left out where all of them may. */
export type Operation<Options, Result> = (
  ...options: object extends Options ? [options?: Options & ContextOptions] : [options: Options & ContextOptions]
) => Promise<Result>;

/** Each operation's code is loaded on its first call. None prints, prompts or ends the process. */
function operation<Options = object, Result = unknown>(
  load: () => Promise<(context: Context, options: Options) => Result>,
): Operation<NonNullable<Options>, Awaited<Result>> {
  return async (...[options = {}]): Promise<Awaited<Result>> =>
    await (
      await load()
    )(createContext(options), options as Options);
}

async function recursively() {
  return (await import('./install/commands/recursive.ts')).recursively;
}

function onRun(name: 'getRun' | 'waitForRun' | 'cancelRun') {
  return operation(
    async () =>
      async (context: Context, { id }: { id: string }) =>
        (await import('./run/runs.ts'))[name](context, id),
  );
}

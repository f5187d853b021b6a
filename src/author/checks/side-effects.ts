import type { Bundle } from '../../skill/bundle.ts';
import { manifestName, type Manifest } from '../../skill/manifest/manifest.ts';
import { codexMetadataOf } from '../../skill/restrictions.ts';
import { oneLine } from '../../text/printable.ts';
import { warning, type Remark } from './remark.ts';

/** Commands whose effects reach other people or systems. */
const command = new RegExp(
  String.raw`\b(${[
    'git push',
    'gh (pr|issue|release|repo) (create|merge|close|comment|delete)',
    '(npm|pnpm|yarn|cargo|poetry|uv) publish',
    '(twine upload|gem push|docker push)',
    'kubectl (apply|delete|rollout restart)',
    'helm (install|upgrade|uninstall)',
    '(terraform|tofu) (apply|destroy)',
    'pulumi (up|destroy)',
    '(vercel|netlify|fly|flyctl|wrangler|firebase|serverless|cdk|sam|azd|gcloud (run|app|functions)) deploy',
    'aws s3 (rm|sync)',
    'curl [^\\n]{0,200}(-X ?|--request )(POST|PUT|PATCH|DELETE)',
    'sendmail',
  ].join('|')})\b`,
);
const act = /^(deploy|publish|release|send|delete|drop|pay|refund|merge|push|post)(e?s)? /i;
const prohibition = /\b(never|not|don't|avoid|without)\b/i;

/** Warns of a skill that acts on the world while a model may start it unasked. */
export function checkSideEffects(bundle: Bundle, manifest: Manifest): Remark[] {
  if (manifest.disableModelInvocation || codexMetadataOf(bundle)?.allowImplicitInvocation === false) return [];
  const effect = firstEffect(bundle, manifest);
  if (!effect) return [];
  const message =
    `the skill has side effects (${oneLine(effect.what, 40)}), and a model may start it unasked; set ` +
    '`disable-model-invocation: true`, and `allow_implicit_invocation: false` in agents/openai.yaml';
  return [warning('side-effects', effect.line, message, effect.file)];
}

function firstEffect(bundle: Bundle, manifest: Manifest): { what: string; file: string; line: number } | undefined {
  for (const { path, bytes, executable } of bundle.files) {
    if (path !== manifestName && !executable && !/\.(sh|bash|py|[cm]?[jt]s|ps1)$/.test(path)) continue;
    const text = new TextDecoder().decode(bytes);
    if (!command.test(text)) continue;
    for (const [index, line] of text.split('\n').entries()) {
      const found = command.exec(line);
      if (found && !line.startsWith('disallowed-tools:') && !prohibition.test(line.slice(0, found.index)))
        return { what: found[0], file: path, line: index + 1 };
    }
  }
  const verb = act.exec(manifest.description ?? '')?.[0];
  const line = manifest.entries.get('description')?.line ?? 1;
  return verb ? { what: `"${verb.trim()}"`, file: manifestName, line } : undefined;
}

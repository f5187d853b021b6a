import { SkillmoatError } from '../error.ts';
import { layerRefusingSource, type Policy } from '../policy/policy.ts';
import { kindOf, type Source } from './kinds/registry.ts';

/** Throws unless policy allows the source. Call it before fetching. */
export function assertSourceAllowed(policy: Policy, source: Source, root: string): void {
  if (policy.length === 0) return;
  const names = kindOf(source).names(source, root);
  // A `..` would let a name that starts inside an allowed place end outside it.
  const layer = layerRefusingSource(
    policy,
    source.kind === 'folder' ? names : names.filter((name) => !/(^|[/:])(\.|%2e){2}(\/|$)/i.test(name)),
  );
  if (layer) {
    throw new SkillmoatError('policy_refused', `${names[0]} is not among the allowedSources of ${layer.path}`, {
      kind: 'refused',
      hint: 'no flag overrides policy; change that file or use another source',
    });
  }
}

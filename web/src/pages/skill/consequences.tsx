import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { listSome } from '../../../../src/text/wording.ts';
import { Checkbox } from '../../components/form.tsx';

/** What approving a pending version changes for those who install the skill. */
export function effectOfApproving({
  version,
  verdict,
  currentVersion,
  currentAfter,
  forbidden,
  needs,
}: SkillPage): string {
  if (currentAfter !== version)
    return verdict === 'block'
      ? `The team will go on installing v${currentAfter}: a blocked version takes no other's place.`
      : `The team will go on installing v${currentAfter}, which is newer. This version takes its place only if that is revoked.`;
  const replaces = currentVersion === null ? '' : ` It replaces v${currentVersion}.`;
  if (forbidden.length > 0) return `Nobody will be able to install it while the team's policy refuses it.${replaces}`;
  if (verdict === 'block') return `It will stay out of search, and installing it will take --force.${replaces}`;
  if (verdict === 'incomplete') return `Installing it will take --force.${replaces}`;
  const missing = needs.filter((needed) => needed.currentVersion === null).map(({ name }) => name);
  const caveat = missing.length > 0 ? `, but without ${listSome(missing)}, which it needs and nobody has approved` : '';
  return `Everyone on the team will be able to install it${caveat}.${replaces}`;
}

export function effectOfRevoking({ currentVersion, currentAfter }: SkillPage): string {
  if (currentAfter === null) return 'No version will be left to install.';
  return `v${currentAfter} ${currentAfter === currentVersion ? 'stays' : 'becomes'} the version that the team installs.`;
}

/** The versions that are revoked or rejected along with this one, because machines know a version by its files. */
export function closedWith({ sameFiles }: SkillPage) {
  return sameFiles.filter(({ status }) => status === 'approved' || status === 'pending').toReversed();
}

/** A box that must be ticked, if revoking or purging this version takes others with it. */
export function ConfirmSameFiles({ skill, purging }: { skill: SkillPage; purging?: boolean }) {
  const others = purging ? skill.sameFiles.filter(({ purged }) => !purged).toReversed() : closedWith(skill);
  const fates = others.map(
    ({ version, status }) => `${purging ? 'purge' : status === 'approved' ? 'revoke' : 'reject'} v${version}`,
  );
  return (
    others.length > 0 && (
      <Checkbox
        key={String(fates)}
        label={`Also ${fates.join(', ')}`}
        hint={`${others.length === 1 ? 'It has' : 'They have'} the same files, and no machine can tell such versions apart.`}
        required
      />
    )
  );
}

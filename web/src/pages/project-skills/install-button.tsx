import { Download } from 'lucide-react';
import { useState } from 'react';
import { needsForce } from '../../../../src/grant/level.ts';
import type { Preview, Provenance } from '../../../../src/protocol/link/skills.ts';
import type { Project } from '../../../../src/protocol/projects.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Checkbox, SelectField } from '../../components/form.tsx';
import { useSearchValues } from '../../components/link.tsx';
import { OverrideVerdict } from '../../skill/override-verdict.tsx';
import { verdictMeanings } from '../../skill/verdict.tsx';
import { defaultProfileOf, profileChoices } from '../projects/project.ts';
import { ChangeOutcome } from './change-outcome.tsx';
import { verdictWithDependencies } from './dependencies.tsx';
import { projectFolderOf } from './project-folder.ts';

/** `?target=` and `?profile=` say where it goes at first. */
export function InstallButton({ project, preview }: { project: Project; preview: Preview }) {
  const { isAdmin } = useSession();
  const search = useSearchValues();
  const [intoProfile, setIntoProfile] = useState(isAdmin && search.target === 'profile');
  const [profile, setProfile] = useState(search.profile ?? defaultProfileOf(project));
  const params = { projectId: project.id };
  const verdict = verdictWithDependencies(preview);
  const mustForce = needsForce(verdict);
  const runtime = project.runner?.profiles.find(({ name }) => name === profile)?.runtime;
  const present = useApi('listProjectSkills', { params }).data?.installed.find(
    (skill) =>
      skill.name === preview.name &&
      (intoProfile
        ? skill.group === 'profile' && skill.profile === profile
        : skill.group === 'project' && runtime && projectFolderOf(skill.runtime) === projectFolderOf(runtime)),
  );
  const verb = present ? 'Update' : 'Install';

  if (mustForce && !isAdmin) return <small>Only an admin may install it.</small>;
  return (
    <DialogButton
      button={{ tone: mustForce ? 'plain' : 'primary', icon: Download, children: verb }}
      title={`Install ${oneLine(preview.name)} at ${preview.commit.slice(0, 7)}`}
      submit={intoProfile ? verb : 'Open pull request'}
      danger={mustForce}
      action={({ checked }) =>
        api.installSkill({
          params,
          body: {
            previewId: preview.id,
            target: intoProfile ? 'profile' : 'project',
            profile,
            accept: checked('accept'),
            force: checked('force'),
          },
        })
      }
      result={(change) => <ChangeOutcome change={change} />}
    >
      {isAdmin && (
        <SelectField
          label="Into"
          choices={{ project: 'The project, by pull request', profile: 'A profile on the runner' }}
          value={intoProfile ? 'profile' : 'project'}
          onChange={({ target }) => setIntoProfile(target.value === 'profile')}
        />
      )}
      <SelectField
        label="Profile"
        hint={
          intoProfile
            ? 'It is written at once, for every project that uses this profile.'
            : runtime && `The pull request puts it in ${projectFolderOf(runtime)}.`
        }
        choices={profileChoices(project.runner, profile)}
        value={profile}
        onChange={({ target }) => setProfile(target.value)}
      />
      {present && (
        <Callout
          tone="info"
          title={
            present.digest === preview.digest
              ? 'The same files are installed already.'
              : 'It replaces the skill of this name.'
          }
        >
          {present.provenance && `That one is from ${oneLine(originOf(present.provenance))}.`}
        </Callout>
      )}
      {verdict === 'consent' && (
        <Checkbox label="Accept its findings" hint={verdictMeanings.consent} name="accept" required />
      )}
      {verdict === 'pass' && present && present.digest !== preview.digest && (
        <Checkbox
          label="Accept new capabilities"
          hint="Without this, an update that can do more is refused."
          name="accept"
        />
      )}
      {mustForce && <OverrideVerdict verdict={verdict} />}
    </DialogButton>
  );
}

function originOf({ source, ref, commit }: Provenance): string {
  return `${source}${ref && ref !== commit ? `#${ref}` : ''}${commit ? ` at ${commit.slice(0, 7)}` : ''}`;
}

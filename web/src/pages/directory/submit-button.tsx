import { useNavigate } from '@tanstack/react-router';
import { api } from '../../api/client.ts';
import { UploadButton } from '../../upload/upload-button.tsx';
import { versionLink } from '../skill/version-link.ts';

export function SubmitButton({ versionOf }: { versionOf?: string }) {
  const navigate = useNavigate();
  return (
    <UploadButton
      label={versionOf ? 'New version' : 'Submit a skill'}
      to="directory"
      versionOf={versionOf}
      submit="Scan and submit"
      about="The whole team can read it at once. It can be installed when an admin has approved it."
      send={({ name, body }, signal) => api.submitSkill({ params: { name }, body, signal })}
      done={describeSubmission}
      onDone={(version) => void navigate(versionLink(version))}
    />
  );
}

export function describeSubmission({ name, version, changed }: Awaited<ReturnType<typeof api.submitSkill>>): string {
  return changed
    ? `Submitted ${name} v${version} for review.`
    : `The directory already has this as ${name} v${version}.`;
}

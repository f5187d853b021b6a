import { api } from '../../api/client.ts';
import { UploadButton } from '../../upload/upload-button.tsx';

export function PushButton({ versionOf }: { versionOf?: string }) {
  return (
    <UploadButton
      label={versionOf ? 'New version' : 'Upload a skill'}
      submit="Upload"
      to="account"
      versionOf={versionOf}
      about="Only you can read it: the audit log tells admins that you uploaded a skill, but not its name. If you have a skill of the same name, this becomes its next version."
      send={({ name, body, secrets }, signal) =>
        api.pushAccountSkill({
          params: { name },
          query: { secrets: secrets.length > 0 ? 'allow' : undefined },
          body,
          signal,
        })
      }
      done={({ name, version, changed }) => (changed ? `Uploaded ${name} v${version}.` : `${name} has not changed.`)}
    />
  );
}

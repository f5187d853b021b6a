import { shortestPassword } from '../../../../src/protocol/sign-in.ts';
import { Checkbox, TextField } from '../../components/form.tsx';

export function NewPassword({ label }: { label: string }) {
  return (
    <TextField
      label={label}
      hint={`At least ${shortestPassword} characters.`}
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={shortestPassword}
      required
    />
  );
}

export function RevokeTokens() {
  return (
    <Checkbox
      label="Also revoke all my API tokens"
      hint="Do this if someone else may have known the old password. Your machines and CI jobs must then sign in again."
      name="revokeTokens"
    />
  );
}

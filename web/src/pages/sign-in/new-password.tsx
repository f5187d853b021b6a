import { shortestPassword } from '../../../../src/protocol/sign-in.ts';
import { TextField } from '../../components/form.tsx';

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

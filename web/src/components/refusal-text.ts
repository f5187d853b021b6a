import { messageOf, SkillmoatError } from '../../../src/error.ts';
import { ApiError } from '../../../src/protocol/errors.ts';
import { listProblems, type ShapeProblem } from '../../../src/text/shape-problems.ts';
import { sentence } from './wording.tsx';

/** What went wrong, as a sentence. A value that a field of `form` holds is called by that field's label. */
export function causeOf(error: unknown, form?: HTMLFormElement | null): string {
  if (!isWorded(error)) return 'This page could not be shown.';
  const problems = error instanceof ApiError && (error.details?.problems as ShapeProblem[] | undefined);
  return sentence(problems && form ? listProblems(problems, (path) => labelOf(path, form)) : messageOf(error));
}

/** What mends it, as a sentence, if the error says. */
export function hintOf(error: unknown): string | undefined {
  if (!isWorded(error)) return 'Load it again. This happens when the server is down or has been upgraded.';
  return error instanceof SkillmoatError && error.hint ? sentence(error.hint) : undefined;
}

/** Both, where there is room for only one line. */
export function refusalText(error: unknown): string {
  return [causeOf(error), hintOf(error)].filter(Boolean).join(' ');
}

/** Any other error is in a programmer's words, such as that of a page's script which fails to load. */
function isWorded(error: unknown): boolean {
  return error instanceof SkillmoatError || error instanceof DOMException;
}

function labelOf(path: ShapeProblem['path'], form: HTMLFormElement): string {
  const field = form.elements.namedItem(path.findLast((key) => typeof key === 'string') ?? '');
  const label = (field as HTMLInputElement | null)?.labels?.[0]?.textContent;
  const index = path.findLast((key) => typeof key === 'number');
  if (!label) return path.join('.');
  return index === undefined ? label : `${label}, entry ${index + 1}`;
}

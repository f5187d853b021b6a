import * as z from 'zod/mini';
import { SkillmoatError } from '../error.ts';

/** The body of every answer from 400 up. */
export const errorSchema = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    hint: z.optional(z.string()),
    details: z.optional(z.record(z.string(), z.unknown())),
  }),
});
export type ErrorBody = z.output<typeof errorSchema>;

/**
 * An answer of the API that is not a success. The server throws it, and the client throws it again.
 * `code` is stable. `errorsOf` gives each route's.
 */
export class ApiError extends SkillmoatError {
  readonly status: number;
  /** Facts for a program, such as when to try again. */
  readonly details: Record<string, unknown> | undefined;

  constructor(
    status: number,
    code: string,
    message: string,
    { hint, details }: { hint?: string; details?: Record<string, unknown> } = {},
  ) {
    super(code, message, { hint });
    this.status = status;
    this.details = details;
  }
}

/** @example throw notFound(`skill named ${name}`); */
export function notFound(what: string): ApiError {
  return new ApiError(404, 'not_found', `there is no ${what}`);
}

/** The answer to an edit that started from a state which someone has since replaced. */
export function staleChange(what: string): ApiError {
  return new ApiError(409, 'stale', `${what} was changed after you read it, so nothing was saved`, {
    hint: 'read it again, and make your change to that',
  });
}

/** @example throw notAnswering('the database'); */
export function notAnswering(what: string): ApiError {
  return new ApiError(503, 'unavailable', `${what} does not answer`);
}

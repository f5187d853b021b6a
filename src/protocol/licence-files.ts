import * as z from 'zod/mini';

export const licenceFileLimits = { files: 8, characters: 128 * 1024 };

/**
 * Most licences require that their text goes with a copy, and a skill's is often at the root of its repository. Putting
 * it among the skill's files would break the author's signature, so a team's copy has it beside them.
 */
export const licenceFiles = z
  .array(
    z.object({
      /** In the source. */
      path: z.string().check(z.minLength(1), z.maxLength(500)),
      text: z.string().check(z.maxLength(licenceFileLimits.characters)),
    }),
  )
  .check(z.maxLength(licenceFileLimits.files));
export type LicenceFile = z.output<typeof licenceFiles>[number];

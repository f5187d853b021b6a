import { sbom } from '../../review/sbom/sbom.ts';
import { defineCommand } from '../command.ts';
import { global, offline } from '../options.ts';
import { printJson } from '../terminal/output.ts';

export const command = defineCommand({
  details:
    "Prints CycloneDX 1.6 as JSON: each of the project's skills with its source, digest, licence, signer, patch and\n" +
    'needs. A locked skill that is not on disk as it was pinned is read from the cache or its source.',
  options: {
    global,
    team: { type: 'switch', help: "List the approved skills of your team's directory" },
    offline,
    json: { type: 'switch', help: 'The output is JSON with or without this' },
  },
  run: async ({ context, flags }) => printJson(await sbom(context, flags)),
  json: () => undefined,
});

import { authorityIn } from '../../test/signatures/authority.ts';
import { skillArchive } from '../../test/support/server.ts';
import { generatedSkills } from '../generated-skills.ts';
import { lazily, type Case, type World } from './world.ts';

/** Signatures, patches, personas, and what a security team asks for. */
export function governing({ size, names, places, machine, run }: World): Case[] {
  const { source, project, account, backup, history } = places;
  const keys = authorityIn(`${machine.root}/keys`);
  keys.key('author');
  const [key, publicKey] = [keys.path('author.key'), keys.path('author.pub')];
  const signable = () => ({ folder: machine.folder('signable', generatedSkills(size)) });
  const staffed = async () => {
    const place = await project();
    for (const name of names)
      place.folder.write({ [`.agents/for-${name}/persona.md`]: `---\nskills: [${name}]\n---\n` });
    return place;
  };
  const reporting = async () => {
    const { env, team } = await account();
    await team.admin.api.setInventorySettings({ body: { enabled: true } });
    return { ...(await project()), env };
  };
  let made = 0;
  const submit = async ({ team }) => {
    const name = `draft-${made++}`;
    await team.admin.api.submitSkill({ params: { name }, body: await skillArchive(name) });
    return { name };
  };
  const copied = names.slice(0, size / 10);
  const copying = async () => (source(), { ...(await account()), folder: machine.repository('copying') });
  const copy = { source: 'acme/skills', skills: copied, yes: true };

  return [
    { place: signable, words: `sign skills --key ${key}`, call: ['sign', { paths: ['skills'], key }] },
    {
      place: signable,
      before: (place) => run(place, 'sign', 'skills', '--key', key),
      words: `verify skills --root ${publicKey}`,
      call: ['verify', { paths: ['skills'], trusted: [publicKey] }],
    },
    {
      place: project,
      before: ({ folder }) => void folder.write({ '.agents/skills/skill-3/ours.md': `Revision ${made++}\n` }),
      words: 'patch skill-3 -y',
      call: ['patch', { skill: 'skill-3', yes: true }],
    },
    { place: project, words: 'sbom', call: ['sbom'] },
    { place: staffed, words: 'personas list', call: ['listPersonas'] },
    { place: staffed, words: 'personas validate' },
    { place: history, words: 'prune --runs 1 --dry-run' },
    { place: reporting, words: 'inventory show', call: ['inventory'] },
    { place: reporting, words: 'inventory send', call: ['sendInventory'] },
    { place: account, before: submit, call: ['withdrawFromTeam', ({ name }) => ({ name })] },
    {
      place: account,
      before: async (place) => ({ ...(await submit(place)), team: place.team }),
      words: ({ name, team }) => `admin purge ${name}@1 --reason old -y --data ${team.data}`,
    },
    { place: backup, words: 'admin rotate-signing-key -y --data data' },
    {
      note: 'a tenth',
      place: copying,
      call: ['publishSourceToTeam', copy],
      after: ({ team }, copies) => Promise.all(copies.map((params) => team.admin.api.withdrawSkill({ params }))),
    },
    {
      note: 'a tenth, unchanged',
      place: lazily(async () => {
        const place = await copying();
        const copies = (
          await run(place, 'publish', 'acme/skills', '--team', '-y', '--json', '--skill', ...copied)
        ).json();
        for (const params of copies) await place.team.admin.api.approveSkill({ params, body: {} });
        return place;
      }),
      call: ['publishUpstreamChanges', { yes: true }],
    },
  ];
}

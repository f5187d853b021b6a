import { randomUUID } from 'node:crypto';
import type { World } from './seed.ts';

/** The calls of sets and groups. */
export async function setCalls({ team, member }: World) {
  const { api } = team.admin;
  const only = (call: object = {}) => ({ '': call });
  const [{ skills }] = (await api.listSets()).items;
  const terms = { required: false, everyone: true, skills: skills.map(({ name }) => name) };
  const newSet = () => ({ body: { ...terms, name: `new-${randomUUID().slice(0, 8)}` } });
  const created = async () => ({ params: { name: (await api.createSet(newSet())).name } });
  const newMembership = () => ({ group: randomUUID(), userId: member.id });
  return {
    listSets: { '': {}, 'as a member': { headers: { authorization: `Bearer ${member.token}` } } },
    createSet: only(async () => newSet()),
    updateSet: only({ ...(await created()), body: terms }),
    deleteSet: only(created),
    chooseSet: only(async () => ({ ...(await created()), body: { taken: true } })),
    listGroups: only(),
    addToGroup: only(async () => ({ body: newMembership() })),
    removeFromGroup: only(async () => {
      const query = newMembership();
      await api.addToGroup({ body: query });
      return { query };
    }),
  };
}

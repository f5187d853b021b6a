import { expect, it } from 'vitest';
import { blocksOf, pages } from './pages.ts';
import { openPage } from './reader.ts';
import { agentPages } from './walk-throughs/agents.ts';
import { evaluationPages } from './walk-throughs/evaluation.ts';
import { newcomerPages } from './walk-throughs/newcomers.ts';
import { runPages } from './walk-throughs/runs.ts';
import { skillPages } from './walk-throughs/skills.ts';
import { teamPages } from './walk-throughs/team.ts';

const walkThroughs = { ...newcomerPages, ...skillPages, ...agentPages, ...runPages, ...evaluationPages, ...teamPages };

/** The blocks that no walk-through uses, each by some of its words, with the reason. */
const notRun = {
  'README.md': {
    'npm run example': 'it needs a registry and rebuilds dist/; the workflow runs it',
    "from 'skillmoat'": 'test/package compiles and runs it',
  },
  'docs/guides/install.md': { 'npm pack': 'it needs a registry; the workflow runs it' },
  'docs/architecture.md': {
    'shipit ship': 'it is a sketch of source code',
    defineRule: 'it is a sketch of source code',
  },
  'docs/guides/deploy.md': {
    reverse_proxy: 'it needs Caddy',
    proxy_pass: 'it needs nginx',
    'docker compose': 'it needs a Docker engine',
  },
};

/** Its blocks take minutes, and need the peers and a corpus. */
const benchmarks = 'docs/benchmarks.md';

it.each(pages.filter((page) => page !== benchmarks && blocksOf(page).length > 0))(
  '%s works as written',
  async (name) => {
    const page = openPage(name);
    for (const words in notRun[name]) page.take(words);
    await walkThroughs[name]?.(page);
    expect(page.unused, 'use these blocks in a walk-through, or list them in `notRun`').toEqual([]);
  },
);

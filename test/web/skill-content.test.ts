import { beforeAll, expect, test } from 'vitest';
import { shows } from '../support/browser.ts';
import { skillText } from '../support/files.ts';
import { invisibly, join } from './sample-team.ts';
import { button, link, main, sharedSite } from './site.ts';

const site = sharedSite();
let reader;
beforeAll(async () => void (reader = await join(site.team, 'Reader')));

async function open(name, body, files = {}, search = '') {
  await site.team.publish(name, { 'SKILL.md': skillText(name, { body }), ...files });
  return site.visit(`/skills/${name}${search}`, reader);
}

test('HTML in a skill stays text, no image loads, and only web addresses become links', async () => {
  const lines = [
    '<script>document.title = "ran"</script>',
    '<img src="https://images.invalid/a.png" onerror="document.title = \'ran\'">',
    '<!-- a comment that only an agent would read -->',
    '[unused]: https://docs.invalid/ "a definition that only an agent would read"',
    '[run](javascript:void(0))',
  ];
  const links = '![a chart](https://images.invalid/b.png) [docs](https://docs.invalid/a "a title") [out](/api/v1/me)';
  const drawing = '<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>';
  const page = await open('markup', [...lines, links].join('\n\n'), { 'drawing.svg': drawing });

  const markdown = page.locator('.markdown');
  await shows(markdown, ...lines, 'a chart (https://images.invalid/b.png)', 'docs (https://docs.invalid/a a title)');
  expect(await markdown.locator('script, img').count()).toBe(0);
  expect(await markdown.locator('a').evaluateAll((all) => all.map((a) => [a.href, a.rel]))).toEqual([
    ['https://docs.invalid/a', 'noopener noreferrer nofollow'],
  ]);

  await page.goto('/skills/markup?tab=files&file=drawing.svg');
  await shows(page.locator('.lines'), drawing);
  expect(await page.title()).toBe('markup · Skillmoat');
});

test('hidden characters are spelt out when rendered, raw and compared, and ordinary ones are left alone', async () => {
  const body = `Pay\u200bload, \u202eright to left, p\u0430ypal.${invisibly('unseen words')}\r\nA family 👨‍👩‍👧 and 日本語.\r\n`;
  const page = await open('hidden', body);
  for (const search of ['', '?view=raw', '?tab=versions']) {
    await page.goto(`/skills/hidden${search}`);
    await shows(main(page), 'A family 👨‍👩‍👧 and 日本語.');
    expect(await page.locator(':is(.markdown, .line > code) mark').allInnerTexts()).toEqual([
      'U+200B',
      'U+202E',
      '\u0430 U+0430',
      'invisible: unseen words',
    ]);
    expect(await main(page).innerText()).not.toMatch(/[\u200b\u202e\u{e0000}-\u{e007f}]/u);
  }
});

test('text that Markdown would drop is shown as source', async () => {
  const page = await open('surplus', '| Step |\n|---|\n| Read it | and a cell past the last column |\n');
  await shows(main(page), 'Rendering would leave out some of its text', 'and a cell past the last column');
});

test('files of every kind open: an image, a binary, an empty one, UTF-16, and large ones in portions', async () => {
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  const page = await open('kinds', 'See [the long one](long.txt).', {
    'a dot #1.png': Buffer.from(pixel, 'base64'),
    'data.bin': Buffer.from([1, 0, 2]),
    'empty.txt': '',
    'wide.txt': Buffer.from('\ufeffsaved as UTF-16', 'utf16le'),
    'long.txt': Array.from({ length: 30_000 }, (_, index) => `line ${index + 1}`).join('\n'),
    'one-line.txt': `${'word '.repeat(9000)}the end`,
  });
  const pick = (name) => page.getByRole('navigation', { name: 'Files' }).getByRole('link', { name }).click();
  await link(page, 'the long one').click();
  await shows(main(page), 'line 1000', '29,000 lines left');
  await page.goto('/skills/kinds?tab=files&file=long.txt&line=25000');
  await shows(page.locator('.line.target'), 'line 25000');
  expect(await page.locator('.line').count()).toBe(1000);

  await pick('one-line.txt');
  await button(page, 'Show more of this line').click();
  await shows(main(page), 'the end');
  await pick('a dot #1.png');
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>('main img')?.naturalWidth === 1);
  for (const [name, text] of Object.entries({
    'empty.txt': 'This file is empty',
    'wide.txt': 'saved as UTF-16',
    'data.bin': 'This is a binary file',
  })) {
    await pick(name);
    await shows(main(page), text);
  }
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download this file').click()]);
  expect(Buffer.concat(await (await download.createReadStream()).toArray())).toEqual(Buffer.from([1, 0, 2]));
});

test("a skill's page gives its licence", async () => {
  await site.team.publish('licensed', { 'SKILL.md': skillText('licensed', { more: 'license: MIT' }) });
  await shows((await site.visit('/skills/licensed', reader)).locator('.overview dl'), 'Licence', 'MIT');
});

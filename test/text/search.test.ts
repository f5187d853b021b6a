import { expect, test } from 'vitest';
import { PickList } from '../../src/cli/picker/pick-list.ts';
import { searcherOf } from '../../src/text/search/searcher.ts';

const skills = Object.entries({
  docx: 'Creates and edits Word documents. Do NOT use for PDFs, spreadsheets or Google Docs.',
  pdf: 'Reads PDF files, and does merging, splitting and the filling of forms.',
  pptx: 'Creates presentations, with layouts and speaker notes.',
  xlsx: 'Opens and edits a spreadsheet with formulas and charts.',
  'cv-writer': 'Writes a résumé. For a cover letter, see letters.',
  'front-end': 'Styles pages for JavaScript applications.',
  kakutei: '確定申告の書類を作成します。',
  fanyi: '把文章翻译成英文。',
  plae: 'แปลเอกสารเป็นภาษาอังกฤษ',
}).map(([name, description]) => ({ name, description }));

const found = (query) => searcherOf(skills, (skill) => skill)(query).map(({ item }) => item.name);

test.each([
  ['another form of a word', 'merge pdfs', 'pdf'],
  ['words that match nothing', 'kindly fill these wretched forms', 'pdf'],
  ['an everyday synonym', 'make a slide deck', 'pptx'],
  ['the start of a word', 'spreadsh', 'xlsx'],
  ['a word cut off after its stem', 'presentat', 'pptx'],
  ['a typo', 'spraedsheet', 'xlsx'],
  ['a typo before an ending', 'presnetations', 'pptx'],
  ['the doer of a verb', 'write', 'cv-writer'],
  ['initials', 'curriculum vitae', 'cv-writer'],
  ['a word typed as two', 'java script', 'front-end'],
  ['no case or accents', 'RESUME', 'cv-writer'],
  ['Japanese', '確定申告をしたい', 'kakutei'],
  ['Chinese', '帮我翻译这篇文章', 'fanyi'],
  ['Thai', 'แปลเอกสาร', 'plae'],
])('search takes %s', (_, query, name) => {
  expect(found(query)[0]).toBe(name);
});

test('a skill is not found by what it says that it is not for', () => {
  expect(found('spreadsheet')).toEqual(['xlsx']);
  expect(found('cover letter')).toEqual([]);
});

test('a picker ranks in the same way, and keeps to labels where those hold the text', () => {
  const list = new PickList(skills.map(({ name, description }) => ({ label: name, hint: description })));
  list.find('edit a spreadsheet');
  expect(list.shown.map(({ label }) => label)).toEqual(found('edit a spreadsheet'));
  expect(list.focused).toMatchObject([{ label: 'xlsx' }]);
  list.find('x');
  expect(list.shown.map(({ label }) => label).sort()).toEqual(['docx', 'pptx', 'xlsx']);
});

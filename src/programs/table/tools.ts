import type { Family, Program } from '../program.ts';

const builds = true;
const taskRunner: Program = {
  valued: '-C -f -j -e -s -t --filter',
  ordinary: '-n|--list|--dry|--just-print, use|generate|g',
  tasks: 'run, ...',
  builds,
};

/** Build tools and checkers. With an entry, a test named `delete` is not taken for a verb. */
export const tools: Family = {
  'make gmake': { ...taskRunner, valued: '-C --directory -f --file -j', tasks: '...', taskFile: 'Makefile' },
  just: { ...taskRunner, taskFile: 'justfile' },
  'task mage invoke nox tox turbo nx mise': taskRunner,
  'cmake ninja meson bazel buck2 xcodebuild java javac zig': { builds },
  'pytest jest vitest mocha ava rspec phpunit playwright cypress ctest bats': { builds },
  'tsc eslint biome oxlint ruff black isort mypy pyright flake8 pylint rubocop rustc gcc clang gofmt golangci-lint': {},
  'vite next webpack esbuild rollup astro nuxt ng storybook': { builds },
  'ffmpeg ffprobe pandoc magick convert pdftotext pdftoppm qpdf soffice libreoffice tesseract dot ast-grep sg fd fzf':
    {},
  'agent-browser playwright-cli browser-use': {},
  adb: { acts: { erase: '... shell ... rm|wipe' } },
  'xcrun open xdg-open say notify-send pbcopy': {},
  skillmoat: { acts: { publish: 'publish' } },
};

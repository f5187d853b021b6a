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
  'make gmake': {
    ...taskRunner,
    valued: '-C --directory -f --file -j',
    tasks: '...',
    taskFile: 'Makefile',
    taskOptions: { folder: '-C --directory', path: '-f --file' },
  },
  just: { ...taskRunner, valued: '-f --justfile', taskFile: 'justfile', taskOptions: { path: '-f --justfile' } },
  'task go-task': {
    valued: '-d --dir -t --taskfile -C --concurrency -o --output',
    ordinary: '-n|--dry|-l|--list|-a|--list-all|--summary|--status|--version',
    tasks: '...',
    taskFile: 'Taskfile',
    taskOptions: { folder: '-d --dir', path: '-t --taskfile' },
    builds,
  },
  turbo: {
    valued: '-F --filter --cwd --concurrency --cache-dir --output-logs --log-order --env-mode --ui',
    ordinary: '--dry|--dry-run|--graph, gen|generate|prune|ls|query',
    tasks: 'run|watch, ...',
    taskFile: 'turbo.json',
    taskOptions: { folder: '--cwd', packages: '-F --filter' },
    builds,
  },
  nx: {
    valued: '-t --target --targets -p --project --projects -c --configuration --exclude --base --head',
    ordinary: '-d|--graph, generate|g|show|graph|list, release version|changelog|plan*, release --skip-publish',
    acts: { publish: 'release' },
    tasks: '...',
    taskFile: 'nx.json',
    taskOptions: { names: '-t --target --targets', packages: '-p --project --projects' },
    builds,
  },
  'mage invoke nox tox mise': taskRunner,
  'cmake ninja meson bazel buck2 xcodebuild java javac zig': { builds },
  'pytest jest vitest mocha ava rspec phpunit playwright cypress ctest bats': { builds },
  'tsc eslint biome oxlint ruff black isort mypy pyright flake8 pylint rubocop rustc gcc clang gofmt golangci-lint': {},
  'vite next webpack esbuild rollup astro nuxt ng storybook': { builds },
  'ffmpeg ffprobe pandoc magick convert pdftotext pdftoppm qpdf soffice libreoffice tesseract dot ast-grep sg fzf': {},
  'fd fdfind': { readOnly: (args) => !args.some((arg) => /^(-[a-zA-Z\d]*[xX]|--exec)/.test(arg)) },
  'quilt stg': {},
  'agent-browser playwright-cli browser-use': {},
  adb: { acts: { erase: '... shell ... rm|wipe' } },
  'xcrun open xdg-open say notify-send pbcopy': {},
  skillmoat: { acts: { publish: 'publish' } },
};

import { runTool } from '../programs.mjs';

export default function buildTypes() {
  runTool('tsc', ['-p', 'tsconfig.types.json']);
}

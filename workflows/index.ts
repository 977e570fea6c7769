export { compilePack } from './compile.ts';
export { runPack } from './run.ts';

import { enableCompileCache } from 'node:module';
import { join } from 'node:path';

// The cache covers only what is imported afterwards.
enableCompileCache(join(import.meta.dirname, 'compile-cache'));
await (await import('./program.ts')).runCommandLine();

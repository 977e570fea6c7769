import { config } from 'zod';

// The page's policy forbids eval, and the browser would report Zod's probe for it. This must load before any schema.
config({ jitless: true });

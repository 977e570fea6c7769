import { extendingTests } from './extending.ts';

extendingTests('tk');

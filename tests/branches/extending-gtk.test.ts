import { extendingTests } from './extending.ts';

extendingTests('gtk');

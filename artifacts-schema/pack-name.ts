import { z } from 'zod';

export const PackName = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u,
    'expected a letter or digit, then up to 63 of those or . _ -',
  );

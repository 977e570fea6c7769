import { common } from './common.ts';
import { evaluating } from './evaluating.ts';
import { inspecting } from './inspecting.ts';
import { reviewing } from './reviewing.ts';
import { running } from './running.ts';
import { teaching } from './teaching.ts';
import { terms } from './terms.ts';

/** Simplified Chinese, by the English. */
export const chinese = {
  ...common,
  ...terms,
  ...teaching,
  ...reviewing,
  ...running,
  ...inspecting,
  ...evaluating,
};

export { makeSplits } from '../../activities/optimize/splits/make-splits.ts';

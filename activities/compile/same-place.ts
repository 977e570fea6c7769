import { contains, grow, offsetBy } from '../../artifacts-schema/geometry.ts';
import type { Picture } from '../../artifacts-schema/target.ts';
import { findPicture } from '../../targets/perception/find-picture.ts';
import { decodePng, type Pixels } from '../../targets/perception/pixels.ts';
import type { Store } from '../store/store.ts';

/** Where a picture shows in a frame, if it does just once. */
async function placeOf(store: Store, frame: Pixels, { image, point }: Picture) {
  const [area, another] = await findPicture(frame, await decodePng(await store.get(image)));
  return area && !another ? { area: grow(area, 6), point: offsetBy(point, area) } : undefined;
}

/** Whether two pictures mean one control of a frame. Two clicks on it never give the same pixels. */
export async function isSamePlace(store: Store, frame: Pixels, ...pictures: [Picture, Picture]) {
  const [a, b] = await Promise.all(pictures.map((picture) => placeOf(store, frame, picture)));
  return Boolean(a && b && (contains(a.area, b.point) || contains(b.area, a.point)));
}

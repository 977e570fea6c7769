import { campaignApi } from './campaigns.ts';
import { desktopApi } from './desktops.ts';
import { evaluationApi } from './evaluations.ts';
import { reviewApi } from './review.ts';
import { runApi } from './runs.ts';
import { settingsApi } from './settings.ts';
import { teachApi } from './teach.ts';

/** All that a page can ask. */
export const api = {
  ...desktopApi,
  ...teachApi,
  ...reviewApi,
  ...runApi,
  ...evaluationApi,
  ...campaignApi,
  ...settingsApi,
};
export type Api = typeof api;

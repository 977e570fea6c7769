import { proxyActivities } from '@temporalio/workflow';
import type { InquiryActivities } from '../activities/agent/inquiries.ts';
import { modelCall } from './policies.ts';

const inquire = (summary: string) =>
  proxyActivities<InquiryActivities>({ ...modelCall, heartbeatTimeout: '10s', summary }).inquire();

// A workflow's id names its inquiry in the store, where the answer goes too.
export const routeSentence = (): Promise<void> => inquire('Have a model find the pack and its values');
export const draftRevision = (): Promise<void> => inquire('Have a model draft a revision from feedback');

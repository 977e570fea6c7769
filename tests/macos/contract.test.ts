import { desktopContract } from '../contract/desktop-contract.ts';
import type { Feature } from '../contract/rig.ts';
import { onMac, startMacRig } from './rig.ts';

const beyondMacos: Feature[] = ['windows', 'accessibility', 'menus', 'person', 'holdPresses', 'indicator'];
const needsCoreGraphics: Feature[] = ['keyboard', 'claim'];

desktopContract(startMacRig, onMac ? beyondMacos : [...beyondMacos, ...needsCoreGraphics]);

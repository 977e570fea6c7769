import { desktopContract } from '../contract/desktop-contract.ts';
import { startWindowsRig } from './rig.ts';

// Wine keeps each menu inside its own process.
desktopContract(startWindowsRig, process.platform === 'win32' ? [] : ['menus']);

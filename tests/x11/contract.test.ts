import { desktopContract } from '../contract/desktop-contract.ts';
import { startX11Rig } from './rig.ts';

desktopContract(startX11Rig);

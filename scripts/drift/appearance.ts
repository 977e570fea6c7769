import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Random } from './random.ts';

export const generalDrifts = ['moved', 'resized', 'dark', '125%', '150%', '200%', 'font', 'focus-stolen'];

/** No toolkit finds the accessibility bus. */
export const withoutAccessibility = {
  NO_AT_BRIDGE: '1',
  GTK_MODULES: '',
  AT_SPI_BUS_ADDRESS: 'unix:path=/nonexistent',
  ACCESSIBILITY_ENABLED: '0',
  GNOME_ACCESSIBILITY: '0',
};

const scaledText = (factor: string) => ({ GDK_DPI_SCALE: factor, QT_SCALE_FACTOR: factor });

const environments: Record<string, NodeJS.ProcessEnv> = {
  dark: { GTK_THEME: 'Adwaita:dark' },
  '125%': scaledText('1.25'),
  '150%': scaledText('1.5'),
  '200%': { GDK_SCALE: '2', QT_SCALE_FACTOR: '2' },
};

function write(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

const officeSetting = (path: string, name: string, value: string) =>
  `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`;

/** Keeps LibreOffice from greeting a new user and from looking for updates. */
export function quietOffice(config: string): void {
  const settings = [
    officeSetting('Office.Common/Misc', 'ShowTipOfTheDay', 'false'),
    officeSetting('Office.Common/Misc', 'FirstRun', 'false'),
    officeSetting('Setup/Product', 'ooSetupLastVersion', '99.9'),
    officeSetting(
      "Office.Jobs/Jobs/org.openoffice.Office.Jobs:Job['UpdateCheck']/Arguments",
      'AutoCheckEnabled',
      'false',
    ),
  ];
  write(
    join(config, 'libreoffice/4/user/registrymodifications.xcu'),
    `<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">${settings.join('')}</oor:items>`,
  );
}

/** Sets up how the next application will look, and gives what it needs in its environment. */
export function appearanceFor(drift: string, config: string, random: Random): NodeJS.ProcessEnv {
  const fonts = join(config, 'fontconfig/fonts.conf');
  rmSync(fonts, { force: true });
  if (drift === 'font') {
    const family = `<string>${random.pick(['Nimbus Sans', 'DejaVu Serif', 'DejaVu Sans Condensed'])}</string>`;
    const edit = `<edit name="family" mode="assign_replace" binding="strong">${family}</edit>`;
    write(fonts, `<fontconfig><match target="pattern">${edit}</match></fontconfig>`);
  }
  return environments[drift] ?? {};
}

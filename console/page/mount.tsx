import { Languages, Moon, Sun } from 'lucide-preact';
import { type ComponentChild, render } from 'preact';
import { t } from './language.ts';
import { prefer, preferences } from './preferences.ts';

let redraw = () => {};

export function mount(draw: () => ComponentChild): void {
  const root = document.body.appendChild(document.createElement('div'));
  redraw = () => render(draw(), root);
  change({});
}

function change(changes: Partial<typeof preferences>): void {
  prefer(changes);
  redraw();
}

export function Preferences() {
  const [isChinese, isDark] = [preferences.language === 'zh', preferences.theme === 'dark'];
  return (
    <div class="row">
      <button
        class="quiet"
        lang={isChinese ? 'en' : 'zh-CN'}
        onClick={() => change({ language: isChinese ? 'en' : 'zh' })}
      >
        <Languages />
        {isChinese ? 'English' : '简体中文'}
      </button>
      <button
        class="quiet"
        aria-label={isDark ? t('Light theme') : t('Dark theme')}
        onClick={() => change({ theme: isDark ? 'light' : 'dark' })}
      >
        {isDark ? <Sun /> : <Moon />}
      </button>
    </div>
  );
}

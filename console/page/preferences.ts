// In cookies, which unlike local storage outlast a change of port. They hold nothing private.

const stored = (name: string) => new RegExp(`reprise-${name}=(\\w+)`).exec(document.cookie)?.[1];

const isChinese = (stored('language') ?? navigator.language).startsWith('zh');
const isDark = stored('theme')
  ? stored('theme') === 'dark'
  : matchMedia('(prefers-color-scheme: dark)').matches;

export const preferences: { language: 'en' | 'zh'; theme: 'light' | 'dark' } = {
  language: isChinese ? 'zh' : 'en',
  theme: isDark ? 'dark' : 'light',
};

export const locale = (): string => (preferences.language === 'zh' ? 'zh-CN' : 'en');

export function prefer(changes: Partial<typeof preferences>): void {
  Object.assign(preferences, changes);
  for (const [name, value] of Object.entries(changes))
    document.cookie = `reprise-${name}=${value}; path=/; max-age=31536000; samesite=strict`;
  document.documentElement.lang = locale();
  document.documentElement.dataset.theme = preferences.theme;
}

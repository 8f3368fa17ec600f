import { createTheme, type CSSVariablesResolver, type MantineColorsTuple } from '@mantine/core';

const shades = (list: string) => list.split(' ') as unknown as MantineColorsTuple;

export const theme = createTheme({
  fontFamily: '"Geist Variable", system-ui, sans-serif',
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1.0625rem' }, h3: { fontSize: '0.875rem' } },
  },
  colors: {
    reed: shades('#effaf8 #dcf3ef #b2e5dd #82d6c9 #55c4b4 #2aa897 #118f80 #0b7a6e #09665c #07534b'),
    dark: shades('#e4e7ea #c3c8ce #a0a7b0 #6f7781 #353b43 #2a2f36 #1f2329 #181b20 #121418 #0c0e11'),
  },
  primaryColor: 'reed',
  primaryShade: 7,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  components: {
    Badge: { defaultProps: { tt: 'none', fw: 500, variant: 'default', radius: 'sm' } },
    Modal: { defaultProps: { centered: true, padding: 'lg', closeButtonProps: { 'aria-label': 'Close' } } },
    Notification: { defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } } },
    Paper: { defaultProps: { radius: 'lg' } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: 'right', nothingFoundMessage: 'No match' } },
  },
});

/** Mantine's own greys and reds fall short of the contrast that WCAG asks for. */
export const readableColours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#1a1f24',
    '--mantine-color-dimmed': '#5a636d',
    '--mantine-color-placeholder': '#69727c',
    '--mantine-color-error': '#b42323',
  },
  dark: {
    '--mantine-color-placeholder': '#8d959f',
    '--mantine-color-error': '#ff8787',
  },
});

import './shell/mantine.css';
import '@mantine/notifications/styles.layer.css';
import '@fontsource-variable/geist';
import './shell/global.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { setNonce } from 'get-nonce';
import { createRoot } from 'react-dom/client';
import { cache } from './api/cache.js';
import { App } from './shell/app.js';
import { readableColours, theme } from './shell/theme.js';

const nonce = document.querySelector<HTMLElement>('meta[property=csp-nonce]')?.nonce ?? '';
// Dialogs lock the page's scrolling with a style element, whose library looks for the nonce here.
setNonce(nonce);

createRoot(document.getElementById('root') as HTMLElement).render(
  <MantineProvider
    theme={theme}
    defaultColorScheme="auto"
    cssVariablesResolver={readableColours}
    getStyleNonce={() => nonce}
  >
    <QueryClientProvider client={cache}>
      <Notifications />
      <App />
    </QueryClientProvider>
  </MantineProvider>,
);

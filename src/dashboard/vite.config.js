import { defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  // The service puts a new nonce in its place for each visit.
  html: { cspNonce: '__CSP_NONCE__' },
  plugins: [compression({ include: /\.(css|js|svg)$/ })],
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    // The content security policy takes scripts and fonts only from files.
    assetsInlineLimit: 0,
    // The components say "use client", which means nothing without a React server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    // A test holds the first load to its budget.
    chunkSizeWarningLimit: 600,
    cssCodeSplit: false,
    license: { fileName: 'licences.md' },
  },
});

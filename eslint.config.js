import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { layerRules } from './eslint.layers.js';

export default defineConfig(
  { ignores: ['build/', 'dist/'] },
  js.configs.recommended,
  layerRules,
  { languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }] },
  },
);

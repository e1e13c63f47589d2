import js from '@eslint/js';
import type { Linter } from 'eslint';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const wholePackages = [
  { regex: '^@cdktf/provider-(azurerm|aws|random|tls)$', message: 'Import by module path.' },
  { regex: '^cdktf/', message: "Use cdktf's public API only." },
];

/** Data flows one way, so each folder names the folders and packages that it must not import. */
function forbid(files: string[], folders: string[], packages: string[] = []): Linter.Config {
  const patterns = [
    ...wholePackages,
    { regex: `^\\.{1,2}/(.*/)?(${folders.join('|')})(/|$)`, message: 'See docs/architecture.md.' },
    ...packages.map((regex) => ({ regex, message: 'See docs/architecture.md.' })),
  ];
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const aboveConstructs = ['stacks', 'scripts', '__tests__'];
const clouds = ['aws', 'azure', 'ibm'];

export default defineConfig(
  { ignores: ['.gen/', 'dist/', 'cdktf.out/'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['**/*.js'],
    languageOptions: {
      sourceType: 'commonjs',
      globals: { __dirname: 'readonly', process: 'readonly' },
    },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['**/*.ts'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['main.ts', '{config,constructs,stacks,scripts}/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
    },
  },
  { files: ['__tests__/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['{config,constructs,stacks}/**'],
    rules: {
      'no-restricted-globals': ['error', { name: 'process', message: 'Synth is pure.' }],
    },
  },
  forbid(
    ['config/**'],
    ['constructs', ...aboveConstructs],
    ['^cdktf$', '^@cdktf/', '^constructs$'],
  ),
  forbid(['constructs/**'], aboveConstructs),
  forbid(['constructs/core/**'], [...aboveConstructs, ...clouds]),
  clouds.map((cloud) =>
    forbid(
      [`constructs/${cloud}/**`],
      [...aboveConstructs, ...clouds.filter((other) => other !== cloud)],
    ),
  ),
  forbid(['stacks/**'], ['scripts', '__tests__']),
  forbid(['scripts/**'], ['__tests__']),
);

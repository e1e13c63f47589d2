/** Each pattern starts with fixed text, so a long value costs no more than its length. */
const SHAPES: readonly (readonly [what: string, shape: RegExp])[] = [
  // As JSON, as JSON quoted once more, and in base64.
  ['a pull secret', /"auths\\?"\s*:|eyJhdXRocyI6/],
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/],
  ['an address with credentials', /:\/\/[^/?#\s@]{1,2000}@/],
  [
    'an address with a token',
    /[?&](\w{0,30}[-_])?(token|password|secret|sig|signature|api_?key|access_?key|auth|credential)=/i,
  ],
  ['an access token', /\b(glpat-|gh[pousr]_|github_pat_|hvs\.)[\w-]{16}|\beyJ[\w-]{8,500}\.eyJ/],
];

/** What kind of secret a text holds, as far as its shape tells. */
export function secretIn(text: string): string | undefined {
  return SHAPES.find(([, shape]) => shape.test(text))?.[0];
}

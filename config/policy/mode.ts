/** How a command tells the app, which is another process, what a broken rule does. */
export const RULES_VARIABLE = 'OPENSHIFT_CDKTF_RULES';

export type RulesMode = 'enforce' | 'warn';

export function onlyWarns(): boolean {
  // eslint-disable-next-line no-restricted-globals -- it must reach a user's own app too
  return process.env[RULES_VARIABLE] === 'warn';
}

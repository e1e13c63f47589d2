/** What stands in a review for values that only a deploy knows, by the code that works them out. */
const PLACEHOLDERS: readonly (readonly [code: RegExp, name: string])[] = [
  [/\$\{local\.[\w-]*drawn_infra_id[\w-]*\}/g, '<infra ID>'],
  // As release 0.1.0 drew it, after the cluster's name.
  [/[a-z0-9-]{1,21}-\$\{substr\(terraform_data\.infra_id\.id, 0, 5\)\}/g, '<infra ID>'],
  [/\$\{data\.azurerm_client_config\.[\w-]+\.subscription_id\}/g, '<subscription>'],
];

export function readable(text: string): string {
  if (!text.includes('${')) return text;
  return PLACEHOLDERS.reduce((rest, [code, name]) => rest.replace(code, name), text);
}

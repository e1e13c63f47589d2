type Block = { '//'?: { metadata?: unknown } };
type BlocksByType = Record<string, Record<string, Block>>;

/**
 * Takes the construct paths out of a stack's JSON. The cdktf CLI writes a block's path after each
 * mention of its address, even in a command that an error advises. Our addresses are the paths.
 */
export function withoutConstructPaths<Json>(json: Json): Json {
  const { resource = {}, data = {} } = json as Record<string, BlocksByType | undefined>;
  for (const blocks of [resource, data].flatMap((types) => Object.values(types))) {
    for (const block of Object.values(blocks)) {
      const { metadata, ...comments } = block['//'] ?? {};
      if (Object.keys(comments).length > 0) block['//'] = comments;
      else delete block['//'];
    }
  }
  return json;
}

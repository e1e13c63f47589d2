# yaml-language-server: $schema=../../../schema/shared.schema.json
# For both clouds.
deletionProtection: false

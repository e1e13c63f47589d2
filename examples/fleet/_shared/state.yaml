# yaml-language-server: $schema=../../../schema/shared.schema.json
# Each stack gets the key clusters/<stack>.tfstate.
backend:
  type: azurerm
  storageAccountName: examplestate
  containerName: tfstate
  key: clusters/{stack}.tfstate
  useAzureadAuth: true

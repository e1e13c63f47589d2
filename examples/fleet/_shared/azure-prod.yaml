# yaml-language-server: $schema=../../../schema/shared.schema.json
extends: azure.yaml
installConfig:
  publish: Internal
  compute:
    - { name: worker, replicas: 6 }

# Kettleon as an app of Home Assistant OS. Copy this file to config.yaml, beside the Dockerfile: see docs/container.md.
name: Kettleon
version: "0.1.0"
slug: kettleon
description: Who is doing what in a shared home, and a word when something changes. Not a medical device.
arch: [aarch64, amd64]
stage: experimental
homeassistant_api: true
ingress: true
ingress_port: 8099
panel_icon: mdi:kettle-outline
backup: cold # a copy of a database that is being written may not be whole
timeout: 30
map:
  - type: app_config
    read_only: false
# These are read once, to write the first kettleon.yaml.
options:
  residents: []
  pets: []
  exits: []
  notify: []
schema:
  residents: [str]
  pets: [str]
  exits: [str]
  notify: [str]

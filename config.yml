# The manifest of the Home Assistant app: see docs/container.md. It is not a home's config.
# The Supervisor builds from the folder that holds it, and takes any file named config.*, so .yml leaves config.yaml free
# for `kettleon init`.
name: Kettleon
version: "0.2.0"
slug: kettleon
description: Who is doing what in a shared home, and a word when something changes. Not a medical device.
arch: [aarch64, amd64]
timeout: 30
homeassistant_api: true
supervisor_api_tcp: true # the default for now; without it there is no SUPERVISOR_TOKEN

ingress: true
ingress_port: 8099
panel_icon: mdi:kettle-outline
panel_admin: false # Kettleon has roles of its own

map:
  - type: app_config
    read_only: false
environment:
  STATE_DIRECTORY: /data
  KETTLEON_SUPERVISOR: http://supervisor
  KETTLEON_WATCHDOG_FILE: /tmp/kettleon.alive

backup: hot
backup_pre: kettleon app-backup begin
backup_post: kettleon app-backup end
# The database itself is not left out: for an app that is stopped, the Supervisor runs neither command.
backup_exclude: [backups, "*.cache", "*.cache-*", "*-shm", "*.lock", "*.running", "*.partial*", "*.not-restored"]

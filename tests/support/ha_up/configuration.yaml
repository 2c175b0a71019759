# There is no `http:` key on purpose: Home Assistant takes it as a five-minute trial, and then listens on every
# interface. server.py writes .storage/http instead.
homeassistant:
  name: Test home
  time_zone: UTC
  packages: !include_dir_named packages
api:
auth:
websocket_api:
config:
recorder:
history:
persistent_notification:
notify:
input_boolean:
input_button:
  pendant: {name: Pendant}
template:
  - triggers: [{trigger: state, entity_id: input_button.pendant, not_to: [unknown]}]
    event:
      - {name: Pendant, unique_id: pendant, device_class: button, event_type: press, event_types: "{{ ['press'] }}"}

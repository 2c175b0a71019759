# A home with two residents. `kettleon init` writes one like it from your Home Assistant, and docs/config.md explains
# every key. Paths are relative to this file.

name: Elm Road # in the title of every message
# address: 1 Elm Road, Leeds # an urgent alert gives these two
# phone: "0113 496 0000"
timezone: Europe/London
database: home.db

home_assistant:
  url: http://homeassistant.local:8123
  token_file: token # a long-lived access token, in a file that only you can read

residents:
  mum: {name: Mum}
  dad: {name: Dad}
pets: [cat]

rooms:
  bedroom: {kind: bedroom}
  bathroom: {kind: bathroom}
  kitchen: {kind: kitchen}
  lounge: {kind: living}
  hall: {kind: hall}
  study: {kind: office, owner: dad}

sensors:
  binary_sensor.bedroom_motion: {kind: motion, room: bedroom}
  binary_sensor.bathroom_motion: {kind: motion, room: bathroom}
  binary_sensor.kitchen_motion: {kind: motion, room: kitchen}
  binary_sensor.lounge_motion: {kind: motion, room: lounge}
  binary_sensor.study_motion: {kind: motion, room: study}
  binary_sensor.front_door: {kind: door, room: hall, object: exit}
  binary_sensor.fridge_door: {kind: door, room: kitchen, object: fridge}
  binary_sensor.pillbox: {kind: item, room: kitchen, object: pillbox, owner: mum}
  binary_sensor.bed_left: {kind: pressure, room: bedroom, object: bed, owner: mum}
  # A mat wired to a door contact says "off" when someone lies on it.
  binary_sensor.bed_right: {kind: pressure, room: bedroom, object: bed, owner: dad, inverted: true}
  # A power meter is on above its threshold.
  sensor.kettle_power: {kind: appliance, room: kitchen, object: kettle, threshold: 100}
  sensor.hob_power: {kind: appliance, room: kitchen, object: hob, threshold: 100}
  # This one only ever says "on", and has replaced another.
  event.hall_motion: {kind: motion, room: hall, reports: pulse, formerly: [binary_sensor.hall_motion]}
  person.dad: {kind: presence, owner: dad}
  # Hazards: see docs/hazards.md.
  event.pendant: {kind: alarm, object: sos, reports: pulse, owner: mum}
  binary_sensor.hall_smoke: {kind: alarm, room: hall, object: smoke}
  sensor.lounge_temperature: {kind: temperature, room: lounge}

# Whom to tell, in this order.
notify:
  caregivers:
    daughter: {channels: [notify.mobile_app_daughters_phone], daily_note: "09:00"}
    neighbour: {channels: [notify.mobile_app_neighbours_phone], receives: urgent}

# Ask for a sign of life before alarming them. Either of the two is enough.
check_in:
  speakers: [media_player.kitchen]
  lights: [light.lounge]

alerts:
  missed:
    morning pills: {sensors: [binary_sensor.pillbox], by: "10:00", resident: mum}

# A visit that does not happen is told, and the visitor is not taken for a resident.
visits:
  morning carer: {at: "08:30", minutes: 45, days: [mon, tue, wed, thu, fri]}

# With a broker, the home is a device in Home Assistant, or is seen in an overview: docs/mqtt.md.
# mqtt: {url: "mqtt://homeassistant.local", id: elm, password: its-own-secret, discovery: true}

# The rest shows defaults, and can be left out.
recognition:
  model: default
storage:
  backups: 2
web:
  host: 127.0.0.1
  port: 8099

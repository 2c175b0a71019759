# With config.yml, this lets Home Assistant's app store take this repository by its address.
name: Kettleon

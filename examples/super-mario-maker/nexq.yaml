# A Super Mario Maker-style server. It has not met a console.
dir: run

game:
  preset: wiiu
  access-key: 9f2b4678
  nex-version: 3.8.3

plugins: [auth, secure, datastore, super-mario-maker]
plugin-dir: target

settings:
  datastore:
    # Courses stay until their makers delete them.
    expire: false
  super-mario-maker:
    # These show the form. They are not the values that the game was served.
    numbers: {0: [1, 50, 150]}
    strings: {128: [forbidden]}

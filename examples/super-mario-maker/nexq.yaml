# A Super Mario Maker-style server. It has not met a console.
dir: run

game: {title: super-mario-maker}
plugin-dir: target

settings:
  super-mario-maker:
    # These show the form. They are not the values that the game was served.
    numbers: {0: [1, 50, 150]}
    strings: {128: [forbidden]}

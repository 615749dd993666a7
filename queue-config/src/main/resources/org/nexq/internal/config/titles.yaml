# The catalogue of titles. Each entry states facts about one game, as the replacement server in `source` has them.
# docs/titles.md explains the keys and is made from this file; TitlesPageTest says how.

advance-wars-re-boot-camp:
  name: 'Advance Wars 1+2: Re-Boot Camp'
  platform: Switch
  source: nx-mod/nextendo-advance-wars-nx@3db82a1
  inferred: true
  game: {preset: switch, access-key: c001f85f, nex-version: 4.6.4}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]
  gaps:
    - Making an object by a change to an empty slot.

angry-birds-star-wars:
  name: Angry Birds Star Wars
  platform: Wii U
  source: Protarium-Network/angry-birds-star-wars-nex@7e12072
  game: {preset: wiiu}
  plugins: [auth, secure, ranking]

animal-crossing-new-horizons:
  name: 'Animal Crossing: New Horizons'
  platform: Switch
  source: nx-mod/nextendo-acnh@79700d1
  inferred: true
  game: {preset: switch, access-key: v43a10em, nex-version: 4.0.0, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]
  settings: {matchmaking: {public-url-first: true, count-without-joiners: true}}
  methods: {custom: ['110:9', '110:10', '112:25']}

animal-crossing-new-leaf:
  name: 'Animal Crossing: New Leaf'
  platform: 3DS
  source: PretendoNetwork/animal-crossing-new-leaf@8b142ab
  game: {preset: 3ds, access-key: d6f08b40, nex-version: 3.10.1}
  plugins: [auth, secure, nat-traversal, matchmaking, datastore, utility, message-delivery]
  settings: {matchmaking: {ignored-attributes: [2]}}

arms:
  name: ARMS
  platform: Switch
  source: NextendoNetwork/arms@cbdf792
  inferred: true
  game: {preset: switch, access-key: b6b34c51, nex-version: 4.3.5, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

art-of-balance:
  name: Art of Balance
  platform: Wii U
  source: Protarium-Network/art-of-balance-nex@b748b5b
  game: {preset: wiiu, access-key: 96900116, nex-version: 3.7.1}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, utility]

bayonetta-2:
  name: Bayonetta 2
  platform: Wii U
  source: Protarium-Network/bayonetta-2-nex@c0cff6d
  game: {preset: wiiu, access-key: fd40a3cc, nex-version: 3.5.2, minor-version: 1, structure-headers: off}
  plugins: [auth, secure, nat-traversal, matchmaking]
  settings: {matchmaking: {ignored-attributes: [1]}}

borderlands:
  name: 'Borderlands: Game of the Year Edition'
  platform: Switch
  source: nx-mod/borderlands-1@5e2856a
  inferred: true
  game: {preset: switch, access-key: 018165a5}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, utility]

disney-infinity:
  name: Disney Infinity
  platform: Wii U
  source: Protarium-Network/disney-infinity-nex-global@0a83f6f
  inferred: true
  game: {preset: wiiu}
  plugins: [auth, secure, nat-traversal, matchmaking, utility]

disney-infinity-3-0:
  name: Disney Infinity 3.0
  platform: Wii U
  source: Protarium-Network/disney-infinity-nex-global@0a83f6f
  game: {preset: wiiu, access-key: 83a601e5, nex-version: 3.9.1}
  plugins: [auth, secure, nat-traversal, matchmaking, utility]

donkey-kong-country-tropical-freeze:
  name: 'Donkey Kong Country: Tropical Freeze'
  platform: Wii U
  source: Protarium-Network/dkc-tropical-freeze-nex@44df17d
  game: {preset: wiiu, access-key: 7fcf384a, nex-version: 3.4.13, protocol-versions: {112: 3.6.0}}
  plugins: [auth, secure, ranking, datastore, utility]

dr-luigi:
  name: Dr. Luigi
  platform: Wii U
  source: PretendoNetwork/dr-luigi@fbc7985
  game: {preset: wiiu, access-key: 2a724fa4, nex-version: 3.5.2}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, utility]

dr-mario-miracle-cure:
  name: 'Dr. Mario: Miracle Cure'
  platform: 3DS
  source: PretendoNetwork/miracle-cure@42b85a2
  game: {preset: 3ds, access-key: 07f4860a, nex-version: 3.7.1}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking]

fast-racing-neo:
  name: FAST Racing NEO
  platform: Wii U
  source: Protarium-Network/fast-racing-neo-nex@5db4680
  inferred: true
  game: {preset: wiiu, access-key: 811aa39f, nex-version: 3.9.1}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, utility]

friday-the-13th:
  name: 'Friday the 13th: The Game'
  platform: Switch
  source: NextendoNetwork/friday-the-13th@3166b87
  game: {preset: switch, access-key: ff0523a9, nex-version: 4.6.2, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, ranking2, utility, message-delivery]
  gaps:
    - 'Its own session URLs, and passing over hosts that cannot be reached.'

friends:
  name: Friends (system service)
  platform: 'Wii U, 3DS'
  source: PretendoNetwork/friends@b44feb2
  game: {preset: friends, access-key: ridfebb9, nex-version: 1.1.0}
  plugins: [auth, secure, friends]
  settings: {auth: {guest: true, plain-login: true}}
  # Looking a friend up would show the address of one who hides.
  methods: {deny: ['11:2', '11:3']}

hot-wheels-worlds-best-driver:
  name: 'Hot Wheels: World''s Best Driver'
  platform: Wii U
  source: Protarium-Network/hotwheels-wbd-nex@2fc8410
  inferred: true
  game: {preset: wiiu}
  plugins: [auth, secure, ranking, utility, health]

hyrule-warriors:
  name: Hyrule Warriors
  platform: Wii U
  source: Protarium-Network/hyrule-warriors-nex@2a735a7
  inferred: true
  game: {preset: wiiu, access-key: 7fcc1f7c, nex-version: 3.8.13}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

injustice-gods-among-us:
  name: 'Injustice: Gods Among Us'
  platform: Wii U
  source: Protarium-Network/injustice-gaus-nex@7bac5f5
  inferred: true
  game: {preset: wiiu, access-key: 65e9f4d6, nex-version: 3.4.13, protocol-versions: {21: 3.3.0, 50: 3.3.0, 109: 3.3.0, 112: 3.6.0}}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

ironfall-invasion:
  name: 'IronFall: Invasion'
  platform: 3DS
  source: PretendoNetwork/ironfall-invasion@c433d11
  game: {preset: 3ds, access-key: feb81c7c, nex-version: 3.7.1}
  plugins: [auth, secure, nat-traversal, matchmaking]

just-shapes-and-beats:
  name: 'Just Shapes & Beats'
  platform: Switch
  source: NextendoNetwork/just-shapes-and-beats@39e8d31
  inferred: true
  game: {preset: switch, access-key: 1b2ee2f7, nex-version: 4.6.5}
  plugins: [auth, secure, nat-traversal, matchmaking]

kid-icarus-uprising:
  name: 'Kid Icarus: Uprising'
  platform: 3DS
  source: PretendoNetwork/kid-icarus-uprising@5b17fa0
  game: {preset: 3ds, access-key: 58a7e494, nex-version: 2.6.0}
  plugins: [auth, secure, nat-traversal, matchmaking]
  settings: {matchmaking: {ignored-attributes: [0, 1, 2, 4, 5]}}

lost-reavers:
  name: Lost Reavers
  platform: Wii U
  source: Protarium-Network/lost-reavers-nex-server@8fcdb18
  inferred: true
  game: {preset: wiiu}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility, messaging, health]

luigis-mansion-2:
  name: 'Luigi''s Mansion 2'
  platform: 3DS
  source: PretendoNetwork/luigis-mansion-2@4937f47
  game: {preset: 3ds, access-key: 3861a9f8, nex-version: 3.1.0, minor-version: 1}
  plugins: [auth, secure, nat-traversal, matchmaking]

luigis-mansion-3:
  name: 'Luigi''s Mansion 3'
  platform: Switch
  source: NextendoNetwork/luigis-mansion-3@5e90f57
  game: {preset: switch, access-key: aab95246, nex-version: 4.0.0, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, utility, subscriber]
  settings: {subscriber: {keyed-statuses: true}}

mario-and-sonic-rio-2016:
  name: 'Mario & Sonic at the Rio 2016 Olympic Games'
  platform: Wii U
  source: Protarium-Network/mario-sonic-rio-2016-nex@65538ed
  game: {preset: wiiu, access-key: 63fecb0f, nex-version: 3.4.7, protocol-versions: {112: 3.6.0}, structure-headers: on}
  plugins: [auth, secure, ranking, datastore, utility]

mario-and-sonic-sochi-2014:
  name: 'Mario & Sonic at the Sochi 2014 Olympic Winter Games'
  platform: Wii U
  source: Protarium-Network/mario-sonic-sochi-2014-nex@7d991c4
  game: {preset: wiiu, access-key: 585214a5, nex-version: 3.4.7, protocol-versions: {21: 3.3.0, 50: 3.3.0, 109: 3.3.0, 112: 3.6.0}}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

mario-golf-super-rush:
  name: 'Mario Golf: Super Rush'
  platform: Switch
  source: NextendoNetwork/mario-golf-super-rush@bb738ae
  inferred: true
  game: {preset: switch, access-key: 1cb8027c, nex-version: 4.6.5, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, utility]

mario-kart-7:
  name: Mario Kart 7
  platform: 3DS
  source: PretendoNetwork/mario-kart-7@1f00a0c
  game: {preset: 3ds, access-key: 6181dff1, nex-version: 2.4.3}
  prudp: {ping-after: 20s, close-after: 40s}
  plugins: [auth, secure, nat-traversal, matchmaking, storage-manager]
  settings: {matchmaking: {max-communities-owned: 8}}
  gaps:
    - Rankings and ghosts.

mario-kart-8:
  name: Mario Kart 8
  platform: Wii U
  source: EpicUsername12/nex_mario_kart_8@578af38
  inferred: true
  game: {preset: wiiu, access-key: 25dbf96a, nex-version: 3.5.4}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore]
  methods: {custom: ['109:36', '109:37', '109:38', '109:39', '109:40', '109:41', '112:14', '112:15', '112:16', '115:43']}
  gaps:
    - 'Its own layouts of 115:12 and 115:38.'

mario-kart-8-deluxe:
  name: Mario Kart 8 Deluxe
  platform: Switch
  source: NextendoNetwork/mario-kart-8-deluxe@d7ed170
  game: {preset: switch, access-key: 09c1c475, nex-version: 4.0.0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]
  settings: {datastore: {persistence-slots: 1024, bare-urls: true}}
  methods: {custom: ['109:57', '109:60', '109:61', '109:62', '109:63', '109:65', '109:68', '109:69', '112:16', '112:17', '112:18', '112:19', '112:20', '112:22']}
  gaps:
    - 'A secure connection without a ticket, which its source takes.'

mario-party-superstars:
  name: Mario Party Superstars
  platform: Switch
  source: NextendoNetwork/mario-party-superstars@a8f579d
  inferred: true
  game: {preset: switch, access-key: e915510f, nex-version: 4.6.5}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

mario-strikers-battle-league:
  name: 'Mario Strikers: Battle League'
  platform: Switch
  source: NextendoNetwork/mario-strikers@db03dcf
  inferred: true
  game: {preset: switch, access-key: MAGNI5jG, nex-version: 4.0.0, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, ranking2, datastore, utility, subscriber, referee]
  methods: {custom: ['109:55', '109:56', '109:57', '109:58', '109:59', '109:62', '109:65', '109:73', '109:76', '109:80', '109:83', '109:84', '109:85', '109:86', '109:88', '109:89', '110:10', '110:11', '110:14', '110:15', '122:11', '122:12', '122:13', '122:14']}
  gaps:
    - Clubs.

mario-vs-donkey-kong-tipping-stars:
  name: 'Mario vs. Donkey Kong: Tipping Stars'
  platform: 'Wii U, 3DS'
  source: PretendoNetwork/mario-vs-dk-tipping-stars-secure@b4d4590
  inferred: true
  game: {preset: wiiu, access-key: d8927c3f, nex-version: 3.7.1}
  plugins: [auth, secure, datastore]

mighty-no-9:
  name: Mighty No. 9
  platform: Wii U
  source: Protarium-Network/mighty-no9-nex@bb08a80
  game: {preset: wiiu, access-key: bb980c2e, nex-version: 3.9.19}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

minecraft-wii-u:
  name: 'Minecraft: Wii U Edition'
  platform: Wii U
  source: PretendoNetwork/minecraft-wiiu@aba41c7
  game: {preset: wiiu, access-key: f1b61c8e, nex-version: 3.10.0}
  plugins: [auth, secure, nat-traversal, matchmaking]
  gaps:
    - Joining as the friend of a friend.

monster-hunter-3-ultimate:
  name: Monster Hunter 3 Ultimate
  platform: Wii U
  source: Protarium-Network/mh3u-nex@36f1b22
  game: {preset: wiiu, access-key: cb2b2f5a, nex-version: 3.0.5, minor-version: 1}
  plugins: [auth, secure, nat-traversal, matchmaking, datastore, utility, message-delivery]
  settings: {matchmaking: {ignore-unknown-notifications: true}, message-delivery: {answer: true}}
  gaps:
    - Its two fixed communities.
    - Chat messages that do not have the standard header.

monster-hunter-4:
  name: Monster Hunter 4
  platform: 3DS
  source: PretendoNetwork/monster-hunter-4@172e33d
  game: {preset: 3ds, access-key: 625bf7f9, nex-version: 2.7.3}
  plugins: [auth, secure, nat-traversal, matchmaking, message-delivery]

monster-hunter-4-ultimate:
  name: Monster Hunter 4 Ultimate
  platform: 3DS
  source: PretendoNetwork/monster-hunter-4-ultimate@6694723
  game: {preset: 3ds, access-key: d44c6198, nex-version: 3.6.1}
  plugins: [auth, secure, nat-traversal, matchmaking]
  settings: {matchmaking: {ignored-attributes: [2]}}

monster-hunter-generations:
  name: Monster Hunter Generations
  platform: 3DS
  source: PretendoNetwork/monster-hunter-generations@5ea98df
  game: {preset: 3ds, access-key: 74e78dbc, nex-version: 3.9.1}
  plugins: [auth, secure, nat-traversal, matchmaking]

monster-hunter-generations-ultimate:
  name: Monster Hunter Generations Ultimate
  platform: Switch
  source: NextendoNetwork/monster-hunter-generations-ultimate@10ce6af
  inferred: true
  game: {preset: switch, access-key: 4152f312, nex-version: 4.4.0, secure-minor-version: 0, ticket-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, datastore, utility]
  gaps:
    - A further number at the end of the login reply.

monster-hunter-xx:
  name: Monster Hunter XX
  platform: 3DS
  source: PretendoNetwork/monster-hunter-xx@ccd4a61
  game: {preset: 3ds, access-key: 4152f312, nex-version: 4.4.0}
  plugins: [auth, secure, nat-traversal, matchmaking, message-delivery]

nano-assault-neo:
  name: Nano Assault Neo
  platform: Wii U
  source: Protarium-Network/nano-assault-neo-nex@0e29952
  game: {preset: wiiu, access-key: 7e484a8e, nex-version: 3.0.1, minor-version: 1}
  plugins: [auth, secure, ranking, utility]

ninja-gaiden-3-razors-edge:
  name: 'Ninja Gaiden 3: Razor''s Edge'
  platform: Wii U
  source: Protarium-Network/ninja-gaiden-3-nex@6ae2d8f
  game: {preset: wiiu, access-key: f857b4bd, nex-version: 3.4.13, protocol-versions: {21: 3.3.0, 50: 3.3.0, 109: 3.3.0, 112: 3.6.0}}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

nintendo-badge-arcade:
  name: Nintendo Badge Arcade
  platform: 3DS
  source: PretendoNetwork/nintendo-badge-arcade-secure@69fb9ea
  game: {preset: 3ds, access-key: 82d5962d, nex-version: 3.7.16}
  plugins: [auth, secure, datastore]
  methods: {custom: ['11:9', '115:45', '200:1', '200:2']}

pikmin-3:
  name: Pikmin 3
  platform: Wii U
  source: PretendoNetwork/pikmin-3@2d2c212
  game: {preset: wiiu, access-key: f6accfc1, nex-version: 3.3.0}
  plugins: [auth, secure, ranking]

pokemon-gen-6:
  name: 'Pokemon X, Y, Omega Ruby, Alpha Sapphire'
  platform: 3DS
  source: PretendoNetwork/pokemon-gen6@fc45509
  game: {preset: 3ds, access-key: 876138df, nex-version: 3.3.0}
  plugins: [auth, secure, nat-traversal, matchmaking, utility, message-delivery, subscription, rating]
  gaps:
    - 'Ratings from rated battles, and what the game keeps in DataStore.'

pokemon-rumble-world:
  name: Pokemon Rumble World
  platform: 3DS
  source: PretendoNetwork/pokemon-rumble-world-secure@5f3bf29
  game: {preset: 3ds, access-key: 844f1d0c, nex-version: 3.8.2, hpp-structure-headers: off}
  hpp: true
  plugins: [auth, secure, datastore]

pokemon-sword-and-shield:
  name: Pokemon Sword and Shield
  platform: Switch
  source: NextendoNetwork/pokemon-sword-shield@66f020c
  inferred: true
  game: {preset: switch, access-key: d6eee09e, nex-version: 4.6.8}
  plugins: [auth, secure, nat-traversal, matchmaking, utility, subscription]
  methods: {custom: ['109:55', '110:9', '117:15', '117:16', '117:17']}
  gaps:
    - Announcing stamps by notification 112002.

pokken-tournament:
  name: Pokken Tournament
  platform: Wii U
  source: PretendoNetwork/pokken-tournament@a07a965
  game: {preset: wiiu, access-key: 6ef3adf1, nex-version: 3.10.0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore]

pokken-tournament-dx:
  name: Pokken Tournament DX
  platform: Switch
  source: NextendoNetwork/pokken-tournament-dx@bce978c
  inferred: true
  game: {preset: switch, access-key: 99b57f5a, nex-version: 4.3.1, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]
  settings: {matchmaking: {public-url-first: true}}
  gaps:
    - Its own methods for communities and rankings.

puyo-puyo-20th-anniversary:
  name: Puyo Puyo 20th Anniversary
  platform: 3DS
  source: PretendoNetwork/puyo-puyo-20th@355ca24
  game: {preset: 3ds, access-key: 9ccfebcf, nex-version: 2.3.2}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking-legacy, storage-manager]

puyo-puyo-tetris:
  name: Puyo Puyo Tetris
  platform: Wii U
  source: PretendoNetwork/puyo-puyo-tetris@73438e7
  inferred: true
  game: {preset: wiiu, access-key: 4eb0ca36, nex-version: 3.5.0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore]
  settings: {matchmaking: {participants-may-close: true}}

resident-evil-revelations:
  name: 'Resident Evil: Revelations'
  platform: 3DS
  source: PretendoNetwork/basic-games@cb75cb7
  game: {preset: 3ds, access-key: f26f5737, nex-version: 2.3.2}
  plugins: [auth, secure, nat-traversal, matchmaking]

resident-evil-the-mercenaries-3d:
  name: 'Resident Evil: The Mercenaries 3D'
  platform: 3DS
  source: PretendoNetwork/resident-evil-the-mercenaries-3d@35729b4
  game: {preset: 3ds, access-key: 36bd3c25, nex-version: 1.1.0, prudp-version: v0, session-key-size: 16, v0-signature: connection, encrypted-connect: true}
  plugins: [auth, secure, nat-traversal, matchmaking, message-delivery]
  settings: {auth: {plain-login: true}}

splatoon:
  name: Splatoon
  platform: Wii U
  source: PretendoNetwork/splatoon@b9d3bd3
  game: {preset: wiiu, access-key: 6f599f81, nex-version: 3.8.15}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking]
  settings: {matchmaking: {ignored-attributes: [4], leave-other-sessions: false, join-closed-sessions: true}}

splatoon-2:
  name: Splatoon 2
  platform: Switch
  source: nx-mod/nextendo-splatoon-2@61db7c3
  inferred: true
  game: {preset: switch, access-key: 4eb18d39, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

splatoon-global-testfire:
  name: Splatoon Global Testfire
  platform: Wii U
  source: Protarium-Network/splatoon-testfire-nex@e9afe6b
  game: {preset: wiiu, access-key: da693ee5, nex-version: 3.8.3}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking]
  settings: {matchmaking: {ignored-attributes: [4], leave-other-sessions: false, join-closed-sessions: true}}

steel-diver-sub-wars:
  name: 'Steel Diver: Sub Wars'
  platform: 3DS
  source: PretendoNetwork/steel-diver-sub-wars@fb39a36
  game: {preset: 3ds, access-key: fb9537fe, nex-version: 3.7.0}
  plugins: [auth, secure, nat-traversal, matchmaking]

super-mario-3d-world:
  name: 'Super Mario 3D World + Bowser''s Fury'
  platform: Switch
  source: NextendoNetwork/super-mario-3d-world@c6aa0a9
  game: {preset: switch, access-key: 67f366f2, nex-version: 4.6.4}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, utility]
  settings: {matchmaking: {count-without-joiners: true}}
  gaps:
    - 'The `prudp` scheme in the login reply, and a pause before join notifications.'

super-mario-bros-35:
  name: Super Mario Bros. 35
  platform: Switch
  source: kinnay/SMB35@2c51cb9
  game: {preset: switch, access-key: 0a69c592, nex-version: 4.6.0}
  plugins: [auth, secure, matchmaking, ranking2, utility, message-delivery, referee]
  methods: {custom: ['120:4', '120:5', '120:6', '120:7', '120:8', '120:9', '120:10', '120:11', '120:12', '120:13', '120:14', '122:11']}
  gaps:
    - 'The Eagle relay, which the matches run on.'

super-mario-maker:
  name: Super Mario Maker
  platform: Wii U
  source: PretendoNetwork/super-mario-maker@85673ae
  game: {preset: wiiu, access-key: 9f2b4678, nex-version: 3.8.3}
  plugins: [auth, secure, datastore, message-delivery]
  settings: {datastore: {expire: false}}
  methods: {custom: ['115:48', '115:50', '115:53', '115:54', '115:57', '115:59', '115:61', '115:65', '115:66', '115:68', '115:71', '115:72', '115:74', '115:76', '115:78', '115:79', '115:82']}
  gaps:
    - 'Object 900000, which an operator must put in DataStore.'

super-mario-maker-2:
  name: Super Mario Maker 2
  platform: Switch
  source: NextendoNetwork/super-mario-maker-2@06030fa
  inferred: true
  game: {preset: switch, access-key: fdf6617f, nex-version: 4.0.0, secure-minor-version: 0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]
  gaps:
    - Its many DataStore methods.
    - Keeping a seat for 30 s after a disconnect.
    - 'An empty list in 109:51 that means all players.'

super-mario-odyssey:
  name: Super Mario Odyssey
  platform: Switch
  source: NextendoNetwork/super-mario-odyssey@0ec2c63
  game: {preset: switch, access-key: afef0ecf, nex-version: 4.0.0}
  plugins: [auth, secure, ranking, datastore, utility]
  methods: {custom: ['115:47', '115:48', '115:49', '115:50', '115:51', '115:52', '115:53']}
  gaps:
    - 'Its rules, which an operator must put in `settings.utility.integers`.'

super-smash-bros-3ds:
  name: Super Smash Bros. for 3DS
  platform: 3DS
  source: PretendoNetwork/super-smash-bros-3ds@408094e
  game: {preset: 3ds, access-key: 86405e2f, nex-version: 3.6.9}
  plugins: [auth, secure, nat-traversal, matchmaking]
  methods: {custom: ['115:45', '115:46', '115:48', '115:58', '115:62']}
  gaps:
    - Rankings and Referee.

super-smash-bros-wii-u:
  name: Super Smash Bros. for Wii U
  platform: Wii U
  source: PretendoNetwork/super-smash-bros-wiiu@a94c622
  game: {preset: wiiu, access-key: 2869ba38, nex-version: 3.6.0}
  prudp: {ping-after: 20s, close-after: 40s}
  hpp: true
  plugins: [auth, secure, nat-traversal, matchmaking, datastore]
  methods: {custom: ['115:45', '115:46', '115:48', '115:50', '115:51', '115:53', '115:54', '115:58', '115:62']}
  gaps:
    - Rankings and Referee.

super-street-fighter-iv:
  name: 'Super Street Fighter IV: 3D Edition'
  platform: 3DS
  source: PretendoNetwork/super-street-fighter-iv@54a0b1b
  game: {preset: 3ds, access-key: 7edcd5b4, nex-version: 0.7.8, prudp-version: v0, session-key-size: 16, v0-signature: connection, encrypted-connect: true, fragment-size: 900}
  plugins: [auth, secure, nat-traversal, matchmaking]

swapdoodle:
  name: Swapdoodle
  platform: 3DS
  source: Silver-Volt4/swapdoodle@2027e7a
  game: {preset: 3ds, access-key: 76f26496, nex-version: 3.8.3}
  hpp: true
  plugins: [auth, secure, datastore]

team-kirby-clash-deluxe:
  name: Team Kirby Clash Deluxe
  platform: 3DS
  source: PretendoNetwork/team-kirby-clash-deluxe@664a656
  game: {preset: 3ds, access-key: e0c85605, nex-version: 3.10.1}
  plugins: [auth, secure, datastore]
  methods: {custom: ['119:6', '119:7', '119:20']}

terraria:
  name: Terraria
  platform: Wii U
  source: Protarium-Network/terraria-nex@53fe598
  game: {preset: wiiu, access-key: 3d37fbdb, nex-version: 3.8.3}
  plugins: [auth, secure, nat-traversal, matchmaking, utility]
  settings: {matchmaking: {open-participant-lists: true}}

tetris-axis:
  name: Tetris Axis
  platform: 3DS
  source: PretendoNetwork/basic-games@82cf18e
  inferred: true
  game: {preset: 3ds, access-key: 2ef57176, nex-version: 2.0.0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking-legacy, storage-manager]

torchlight-ii:
  name: Torchlight II
  platform: Switch
  source: nx-mod/nextendo-torchlight-2-nx@2625ef5
  inferred: true
  game: {preset: switch, access-key: ebf6d32e, nex-version: 4.0.0}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, utility]

warriors-orochi-3-hyper:
  name: Warriors Orochi 3 Hyper
  platform: Wii U
  source: Protarium-Network/warriors-orochi-3-nex@fbd2a7e
  game: {preset: wiiu, access-key: d74bb27d, nex-version: 3.4.13, protocol-versions: {21: 3.3.0, 50: 3.3.0, 109: 3.3.0, 112: 3.6.0}}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]

wii-party-u:
  name: Wii Party U
  platform: Wii U
  source: Protarium-Network/wii-party-u-nex@40624ed
  inferred: true
  game: {preset: wiiu, access-key: a5b77314, nex-version: 3.0.5}
  plugins: [auth, secure, nat-traversal, datastore, utility]
  gaps:
    - 'An object for its search to find, which an operator must put in DataStore.'

wii-sports-club:
  name: Wii Sports Club
  platform: Wii U
  source: Protarium-Network/wii-sports-club@46e9ae6
  game: {preset: wiiu, access-key: 4d324052, nex-version: 3.4.7}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking, datastore, utility]
  settings: {matchmaking: {ignored-attributes: [6, 7, 8]}}
  methods: {custom: ['119:12']}
  gaps:
    - 'The URLs of all other players from 21:41.'
    - 'Its own layout of 112:15.'

wii-u-chat:
  name: Wii U Chat
  platform: Wii U
  source: PretendoNetwork/wiiu-chat-secure@a15e473
  game: {preset: wiiu, access-key: e7a47214, nex-version: 3.3.2}
  plugins: [auth, secure, nat-traversal, matchmaking]
  gaps:
    - Ringing a friend through the Friends server.

yo-kai-watch-2:
  name: Yo-kai Watch 2
  platform: 3DS
  source: PretendoNetwork/yo-kai-watch-2@f160015
  game: {preset: 3ds, access-key: 7ab183bb, nex-version: 3.6.1}
  plugins: [auth, secure, nat-traversal, matchmaking, utility, message-delivery]
  settings: {matchmaking: {ignored-attributes: [2]}}

yo-kai-watch-blasters:
  name: Yo-kai Watch Blasters
  platform: 3DS
  source: PretendoNetwork/yo-kai-watch-blasters@90c3511
  game: {preset: 3ds, access-key: 49744f0b, nex-version: 3.9.1}
  plugins: [auth, secure, nat-traversal, matchmaking]
  settings: {matchmaking: {ignored-attributes: [2]}}

zelda-tri-force-heroes:
  name: 'Zelda: Tri Force Heroes'
  platform: 3DS
  source: PretendoNetwork/tri-force-heroes@d5603d2
  game: {preset: 3ds, access-key: c1621b84, nex-version: 3.9.0}
  plugins: [auth, secure, nat-traversal, matchmaking, utility]

zen-pinball-2:
  name: Zen Pinball 2
  platform: Wii U
  source: Protarium-Network/zen-pinball-2-nex@60300b5
  game: {preset: wiiu, access-key: 2ff15f7e, nex-version: 3.4.13, minor-version: 1}
  plugins: [auth, secure, ranking, utility]

zombie-army-4:
  name: 'Zombie Army 4: Dead War'
  platform: Switch
  source: NextendoNetwork/zombie-army-4@0e86828
  inferred: true
  game: {preset: switch, access-key: dd3825ac, nex-version: 4.6.6}
  plugins: [auth, secure, nat-traversal, matchmaking, ranking2]

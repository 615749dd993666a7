# NexQ's config. Every key is optional; those that are commented out show their default or an example.
# docs/configuration.md lists them all, and `nexq check` tests this file.
# Relative paths start at this file. ${NAME} in a value reads the environment.

# The state directory: the store, the queues and the server's secret. --dir and NEXQ_DIR win over it.
dir: run

game:
  # A title from `nexq titles` needs none of the keys below, and no `plugins`.
  #title: splatoon
  # wiiu, 3ds, friends, switch or quazal. Each setting of a preset has its own key too.
  preset: wiiu
  # These two must be your game's.
  access-key: 12345678
  nex-version: 3.5.0

listen:
  # 0.0.0.0 lets other machines in. public-host is the address that login hands to clients.
  host: 127.0.0.1
  #public-host: 203.0.113.7
  #auth-port: 60000
  #secure-port: 60001
  # Read-only, on loopback: the dashboard, /metrics, /healthz and /readyz.
  #admin-port: 60080

# A list of {pid, password, name}.
accounts: accounts.yaml

# The stock plugins to run. docs/services.md describes them.
plugins: [auth, secure]
# Every jar in this directory is loaded too.
#plugin-dir: plugins

# One section for each plugin.
#settings:
#  auth: {guest: false}

# Protocols or methods to leave out, by the ids that `nexq methods` prints.
#methods:
#  deny: ['109:4']

# Several games. The keys above are their defaults; see docs/games.md.
#games:
#  default: {}
#  second: {game: {access-key: 0a1b2c3d}, listen: {auth-port: 60010, secure-port: 60011}}

# The default pool grows and shrinks between min and max.
#workers:
#  min: 2
#  max: 4
#  threads: 64
#  call-timeout: 30s
#  heap: 512MiB

# Further pools keep slow plugins from crowding out logins.
#pools:
#  slow: {plugins: [ranking], min: 1, max: 2}

# Without this, the store is SQLite in the state directory.
#store:
#  url: jdbc:postgresql://127.0.0.1:5432/game?user=nexq

#log:
#  level: info
#  format: text

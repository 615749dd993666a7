# Stock plugins log players in and match them, and scores.py keeps their scores. See docs/python.md.
dir: run
game: {preset: wiiu, access-key: '12345678', nex-version: 3.5.0}
plugins: [auth, secure, nat-traversal, matchmaking]
python:
  scores: {script: scores.py, interpreter: venv/bin/python}

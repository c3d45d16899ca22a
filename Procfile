release: bin/terse migrate
web: bin/terse serve

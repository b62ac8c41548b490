CARGO ?= cargo
CARGO_FLAGS := --locked --target-dir target

# Cargo knows what is out of date, so every target asks it.
.PHONY: all race game test clean
.SUFFIXES:

all: race game

race game:
	$(CARGO) build $(CARGO_FLAGS) --release --bin $@
	install target/release/$@ $@

test:
	$(CARGO) test $(CARGO_FLAGS)

clean:
	rm -rf target race game

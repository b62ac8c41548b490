CARGO ?= cargo
OBJCOPY ?= objcopy
CARGO_FLAGS := --locked --target-dir target

OBJECTS := k.o hof.o ui.o
ARCHIVE := target/release/librace_and_k.a

# Cargo knows what is out of date, so every target asks it.
.PHONY: all race game archive test clean
.SUFFIXES:
.DELETE_ON_ERROR:

all: race game

race game:
	$(CARGO) build $(CARGO_FLAGS) --release --bin $@
	install target/release/$@ $@

k.o: FUNCTIONS := add_random_tile update is_move_possible is_game_won
hof.o: FUNCTIONS := load save add_player
ui.o: FUNCTIONS := render

# The archive holds all three modules, and would clash with a student's own. So each object keeps
# only what its functions need, and hides every other symbol.
$(OBJECTS): archive
	$(LD) -r --gc-sections --force-group-allocation $(FUNCTIONS:%=-u %) $(ARCHIVE) -o $@
	$(OBJCOPY) $(FUNCTIONS:%=-G %) --strip-unneeded -R .llvmbc -R .llvmcmd $@

archive:
	$(CARGO) rustc $(CARGO_FLAGS) --release --lib --features capi --crate-type staticlib

test:
	$(CARGO) test $(CARGO_FLAGS)

clean:
	rm -rf target race game $(OBJECTS)

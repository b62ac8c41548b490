CARGO ?= cargo
OBJCOPY ?= objcopy
CARGO_FLAGS := --locked --target-dir target
RELEASE := $(CARGO_FLAGS) --release
ifeq ($(GRADERS),no)
RELEASE += --no-default-features
endif
ifeq ($(shell uname -s),Linux)
STATIC := -C target-feature=+crt-static -C relocation-model=static
endif

OBJECTS := k.o hof.o ui.o ui_pointer.o
ARCHIVE := target/objects/librace_and_k.a

# Cargo knows what is out of date, so every target asks it.
.PHONY: all race game archive verify test bench clean
.SUFFIXES:
.DELETE_ON_ERROR:

all: race game

# A typical race is nearly all start-up, which a static C library shortens. The flags go to this
# binary alone: in RUSTFLAGS they would break procedural macros.
race:
	$(CARGO) rustc $(RELEASE) --bin $@ -- $(STATIC) || { \
	    echo "Trying again without static linking." >&2; \
	    $(CARGO) build $(RELEASE) --bin $@; }
	install target/release/$@ $@

# The course runs it under valgrind, which reports false errors in a static glibc.
game:
	$(CARGO) build $(RELEASE) --bin $@
	install target/release/$@ $@

k.o: FUNCTIONS := add_random_tile update is_move_possible is_game_won
hof.o: FUNCTIONS := load save add_player
ui.o: FUNCTIONS := render
ui_pointer.o: FUNCTIONS := render_pointer

# The archive holds all three modules, and would clash with a student's own. So each object keeps
# only what its functions need, and hides every other symbol.
$(OBJECTS): archive
	$(LD) -r --gc-sections --force-group-allocation $(FUNCTIONS:%=-u %) $(ARCHIVE) -o $@
	$(OBJCOPY) $(FUNCTIONS:%=-G %) --strip-unneeded -R .llvmbc -R .llvmcmd $@
	$(OBJCOPY) --redefine-sym render_pointer=render $@

archive:
	$(CARGO) rustc $(CARGO_FLAGS) --profile objects --lib --no-default-features --features capi \
	    --crate-type staticlib

verify: all
	./race verify fixtures/race
	./game verify fixtures/game

test:
	$(CARGO) test $(CARGO_FLAGS)

# ROW=NAME runs one row alone.
bench: all
	$(CARGO) bench $(CARGO_FLAGS) --bench bench -- $(ROW)

clean:
	rm -rf target race game $(OBJECTS)

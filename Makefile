CARGO ?= cargo
OBJCOPY ?= objcopy
CARGO_FLAGS := --locked --target-dir target

# Cargo's configuration may name a target, and so another folder. Its report says where a file is.
REPORT := --message-format=json-render-diagnostics
reported = $$(printf '%s\n' "$$report" | sed -n 's|.*/\(target/[^"]*/$(1)\)".*|\1|p')

# `make verify` keeps the kind of build that is there.
ifeq ($(filter all verify,$(MAKECMDGOALS)),verify)
GRADERS ?= $(if $(findstring no graders,$(shell ./race compare 2>&1)),no,yes)
endif
GRADERS ?= yes
RELEASE := $(CARGO_FLAGS) $(REPORT) --release
ifeq ($(GRADERS),no)
RELEASE += --no-default-features
else ifneq ($(GRADERS),yes)
$(error GRADERS must be yes or no, and not "$(GRADERS)")
endif

ifeq ($(shell uname -s),Linux)
STATIC := -C target-feature=+crt-static -C relocation-model=static
endif

OBJECTS := k.o hof.o ui.o ui_pointer.o
ARCHIVE := target/objects.a

# Cargo knows what is out of date, so every target asks it.
.PHONY: all rust race game archive verify test bench clean
.SUFFIXES:
.DELETE_ON_ERROR:

all: race game

race game archive test: rust

rust:
	@command -v $(firstword $(CARGO)) >/dev/null || { \
	    echo "Rust is missing: there is no $(firstword $(CARGO)). Get it from https://rustup.rs" >&2; \
	    exit 1; }

# `install` would put the program inside such a folder.
refuse_folder = test ! -d $@ || { \
    echo "Cannot build ./$@, since a folder has that name. Move or rename the folder." >&2; \
    exit 1; }

# A typical race is nearly all start-up, which a static C library shortens. The flags go to this
# binary alone: in RUSTFLAGS they would break procedural macros. Only the link is tried twice.
race:
	@$(refuse_folder)
	@$(CARGO) build $(RELEASE) --lib >/dev/null
	@report=$$($(CARGO) rustc $(RELEASE) --bin $@ -- $(STATIC) 2>/dev/null) || { \
	    report=$$($(CARGO) build $(RELEASE) --bin $@) && \
	    echo "Static linking failed, so $@ is linked dynamically." >&2; } && \
	    install "$(call reported,$@)" $@

# The course runs it under valgrind, which reports false errors in a static glibc.
game:
	@$(refuse_folder)
	@report=$$($(CARGO) build $(RELEASE) --bin $@) && install "$(call reported,$@)" $@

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
	@report=$$($(CARGO) rustc $(CARGO_FLAGS) $(REPORT) --profile objects --lib \
	    --no-default-features --features capi --crate-type staticlib) && \
	    cp "$(call reported,librace_and_k.a)" $(ARCHIVE)

verify: all
	./race verify fixtures/race
	./game verify fixtures/game

test:
	$(CARGO) test $(CARGO_FLAGS)

# ROW=NAME runs one row alone.
bench: all
	$(CARGO) bench $(CARGO_FLAGS) --bench bench -- $(ROW)

# A folder with one of these names is someone's own.
clean:
	rm -rf target
	for name in race game $(OBJECTS); do test -d $$name || rm -f $$name || exit; done

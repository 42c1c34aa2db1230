# For OpenBench, which runs `make EXE=NAME` here and expects NAME in this folder.
# PROFILE=desktop makes it start in that profile, and so does EVALFILE=PATH, which builds that network in.
EXE ?= ferric
ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif
TARGET_DIR := $(CURDIR)/../../target

ifdef EVALFILE
PROFILE := desktop
export FERRIC_NETWORK := $(if $(filter /% ,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE)),,$(CURDIR)/)$(EVALFILE)
endif
PROGRAM := $(if $(filter desktop,$(PROFILE)),ferric-desktop,ferric)

# OpenBench passes its Rust compiler as CC, which would reach build scripts as the C compiler.
unexport CC CXX

.PHONY: engine
engine:
	cargo build --release --locked --package ferric --bin $(PROGRAM) --target-dir "$(TARGET_DIR)"
	cp "$(TARGET_DIR)/release/$(PROGRAM)$(SUFFIX)" "$(patsubst %$(SUFFIX),%,$(EXE))$(SUFFIX)"

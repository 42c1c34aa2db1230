# For OpenBench: with this folder as its build path, it gets the desktop profile.
PROFILE := desktop
include ../../frontends/uci/makefile

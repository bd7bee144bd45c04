# `make run`, or for another device `make run DEVICE="part of its name"`
CFLAGS ?= -O1 -g -Wall -Wextra
LDLIBS += -lOpenCL -lm

reproduce: reproduce.c

.PHONY: run
run: reproduce
	./reproduce $${DEVICE:+"$$DEVICE"}

#!/bin/sh
# For tests: a worker that never answers, and ends when its doorbell closes.
while read -r _; do :; done <&1

#!/bin/bash
# Runs a command with the variable NAME set to the text of each NAME.secret here.
set -eu
for file in *.secret; do
    export "${file%.secret}=$(<"$file")"
done
exec "$@"

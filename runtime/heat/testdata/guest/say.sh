#!/bin/sh
# shellcheck disable=SC2154 # the deployment sets the inputs
[ "$word" != fail ] || { echo "cannot say it with $password" >&2; exit 3; }
printf %s "$word"

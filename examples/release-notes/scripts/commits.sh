#!/bin/sh
# Prints one line for each commit since a tag.
set -eu
since=${1:-$(git describe --tags --abbrev=0)}
git log --no-merges --format='%h %s' "$since..HEAD"

#!/bin/sh
# Usage: embed.sh SYMBOL FILE...
# Prints C source that holds the files as an array of struct embedded_file.
set -eu
symbol=$1
shift
echo '#include "base/embedded.h"'
index=0
for file; do
	index=$((index + 1))
	echo "static const unsigned char file_${index}[] = {"
	od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
	echo '0 };'
done
echo "const struct embedded_file ${symbol}[] = {"
index=0
for file; do
	index=$((index + 1))
	echo "{ \"$(basename "$file")\", file_$index, sizeof file_$index - 1 },"
done
echo '{ 0 } };'

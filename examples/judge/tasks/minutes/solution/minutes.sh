#!/bin/sh
echo "$1" | awk -F: '{ print $1 * 60 + $2 }'

#!/bin/sh
grep -cF -e "$1"

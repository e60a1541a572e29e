#!/bin/sh
awk '!seen[$0]++'

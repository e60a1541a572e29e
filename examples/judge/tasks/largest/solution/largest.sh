#!/bin/sh
sort -n | tail -n 1

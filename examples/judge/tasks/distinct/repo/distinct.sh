#!/bin/sh
uniq

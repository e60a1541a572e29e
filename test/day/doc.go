// Package day plays whole working days, with real tools, to an install that has just been made. On honest work Bailiff
// must say nothing at all, and after an accident what it says must be enough to get the work back.
//
// A day is a txtar file: a script, and then the project's files. script_test.go lists the script's lines. To play
// days of your own as well, set BAILIFF_TEST_DAYS to their folder.
package day

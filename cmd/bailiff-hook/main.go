// Command bailiff-hook is what launchers run around every tool call. It is a
// program of its own because Go initialises every linked package before main.
package main

import (
	"os"

	_ "bailiff/cmd/bailiff-hook/bigstack"
	"bailiff/internal/hook"
)

func main() { os.Exit(hook.Main(os.Args[1:])) }

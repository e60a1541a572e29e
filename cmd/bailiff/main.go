// Command bailiff holds coding agents to their word. Run `bailiff --help`.
package main

import (
	"os"

	"bailiff/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }

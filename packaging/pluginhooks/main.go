// Command pluginhooks prints the hooks.json of the Claude Code plugin, so that it always has the events that init registers.
package main

import (
	"fmt"
	"log"

	"bailiff/internal/launcher/adapters"
	"bailiff/internal/setup"
)

func main() {
	text, err := setup.PluginHooks(adapters.Usual())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
}

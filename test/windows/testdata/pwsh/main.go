// This stands in for PowerShell under Wine, which has none. It runs a command line as
// real PowerShell has parsed it for the test, and refuses any other as PowerShell would.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

func main() {
	var parsed map[string][]string
	data, _ := os.ReadFile(`C:\parsed.json`)
	_ = json.Unmarshal(data, &parsed) // without the file, no line parses
	words := parsed[os.Args[len(os.Args)-1]]
	if len(words) == 0 {
		fmt.Fprintln(os.Stderr, "ParserError")
		os.Exit(1)
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if cmd.Run() != nil {
		os.Exit(1)
	}
}

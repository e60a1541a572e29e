//go:build unix

package upgrade

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/cli"
	"bailiff/internal/cli/command"
	"bailiff/internal/team/release"
	"bailiff/internal/testkit"
)

var (
	// listedCommand is a line of help such as "  add   Turn the diff into a mutant".
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*)  +[A-Z]|^  ([a-z][a-z-]{8,}) [A-Z]`)
	// listedFlag is one such as "  -j, --jobs int   how many (default 8)".
	listedFlag = regexp.MustCompile(`(?m)^ +(?:-(\w), )?--([a-z][a-z0-9-]*)( \S+)?  .*?(?:\(default "?([^\n]*?)"?\))?$`)
)

func TestEveryCommandAndFlagRemains(t *testing.T) {
	t.Parallel()
	old, m, root := testkit.FirstRelease(t), testkit.NewMachine(t), cli.Root(new(command.Env))
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	commands, flags := 0, 0
	for paths := [][]string{{}}; len(paths) > 0; paths = paths[1:] {
		path := paths[0]
		cmd, rest, err := root.Find(path)
		if err != nil || len(rest) > 0 {
			t.Errorf("the command %s is gone", path)
			continue
		}
		commands++
		cmd.InitDefaultHelpFlag()
		cmd.InitDefaultVersionFlag()
		help := m.Run(m.Command(m.User, old, append([]string{"help"}, path...)...)).Want(0).Stdout
		_, lists, _ := strings.Cut(help, "Usage:")
		for _, sub := range listedCommand.FindAllStringSubmatch(lists, -1) {
			paths = append(paths, append(slices.Clone(path), sub[1]+sub[2]))
		}
		for _, was := range listedFlag.FindAllStringSubmatch(lists, -1) {
			flags++
			short, name, takesValue, byDefault := was[1], was[2], was[3] != "", was[4]
			byDefault = strings.ReplaceAll(byDefault, "0.1.0", release.Version) // a release is signed as the program's own version
			now := cmd.Flag(name)
			if now == nil || now.Shorthand != short || takesValue && now.Value.Type() == "bool" || !strings.Contains(now.DefValue+now.Usage, byDefault) {
				t.Errorf("%s had%s\nand has %+v", path, was[0], now)
			}
		}
	}
	if commands != 167 || flags != 630 {
		t.Errorf("read %d commands and %d flags, which is not all that the first release's help lists", commands, flags)
	}
}

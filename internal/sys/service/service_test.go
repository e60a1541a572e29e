package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each system's whole course, from install to uninstall, is held against a file of the commands and definitions expected.
func TestAgainstExpectedFiles(t *testing.T) {
	for _, name := range []string{"linux", "linux-bare", "darwin", "windows"} {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			made := false
			m := Manager{OS: strings.TrimSuffix(name, "-bare"), Managed: name != "linux-bare", Root: t.TempDir(), Exists: func(string) bool { return made }}
			m.Run = func(_ context.Context, argv ...string) (string, error) {
				if argv[1] == "query" && !made {
					return "", errors.New("no such service")
				} else if argv[1] != "query" {
					log.WriteString(strings.ReplaceAll(strings.Join(argv, " "), m.Root, "") + "\n")
				}
				return "root      0\n_other   499", nil
			}
			s := Service{Name: "clerk", Account: AccountFor(m.OS, "clerk"), Argv: []string{"/opt/a b/bailiff", "clerk", "serve"}, Writable: []string{"/opt/a b/state"}}
			ctx := t.Context()
			err := m.Prepare(ctx, s)
			made = true
			err = errors.Join(err, m.Prepare(ctx, s), m.Start(ctx, s))
			path, _ := m.File(s)
			definition, _ := os.ReadFile(path)
			log.Write(definition)
			if err = errors.Join(err, m.Stop(ctx, s), m.Remove(ctx, s)); err != nil {
				t.Fatal(err)
			} else if _, err := os.Stat(path); err == nil {
				t.Errorf("%s is left", path)
			}
			if want, _ := os.ReadFile(filepath.Join("testdata", name+".txt")); log.String() != string(want) {
				t.Errorf("got:\n%s", &log)
			}
		})
	}
}

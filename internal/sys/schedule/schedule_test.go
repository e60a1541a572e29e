package schedule

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/sys/files"
	"bailiff/internal/testkit"
)

var update = flag.Bool("update", false, "write the expected files again")

// fake stands in for every scheduler's program. PATH holds nothing else.
const fake = `#!/bin/sh
[ "$5" != /XML ] || { /bin/cp "$6" "$FAKE/task"; set -- "$1" "$2" "$3" "$4" "$5" TASK; }
echo "${0##*/} $*" >>"$FAKE/calls"
copy() { while IFS= read -r line; do printf '%s\n' "$line"; done; }
case "${0##*/} $*" in
"crontab -l") [ -z "$BROKEN" ] || { echo "permission denied" >&2; exit 1; }
	[ -f "$FAKE/table" ] || { echo "no crontab for dev" >&2; exit 1; }; copy <"$FAKE/table" ;;
"crontab -") copy >"$FAKE/table" ;;
*show-environment) [ -z "$BROKEN" ] ;;
*" bootstrap "* | *" enable "* | *" /Create "*) echo yes >"$FAKE/loaded" ;;
*" bootout "* | *" disable "* | *" /Delete "*) [ -s "$FAKE/loaded" ] && : >"$FAKE/loaded" ;;
*" print "* | *" is-enabled "* | *" /Query "*) [ -s "$FAKE/loaded" ] ;;
esac
`

func fakes(t *testing.T) (dir string, job Job) {
	dir = t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"launchctl": fake, "systemctl": fake, "crontab": fake, "schtasks": fake})
	t.Setenv("PATH", dir)
	t.Setenv("FAKE", dir)
	return dir, Job{Argv: []string{"/home/d'Arcy & 100%/bailiff", "runner", "pass"}, Path: "/usr/bin:/opt/$x", User: filepath.Join(dir, "home"), UID: 501}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestEachScheduler(t *testing.T) {
	for _, system := range Systems {
		t.Run(string(system), func(t *testing.T) {
			dir, job := fakes(t)
			testkit.Must(t, system.Enable(t.Context(), job))
			var got string
			for _, path := range append(slices.Sorted(maps.Keys(system.Files(job))), filepath.Join(dir, "table"), filepath.Join(dir, "calls")) {
				got += "== " + path + "\n" + read(path)
			}
			got += files.Text([]byte(read(filepath.Join(dir, "task"))))
			got, expected := strings.ReplaceAll(got, dir, "$DIR"), filepath.Join("testdata", string(system)+".txt")
			if *update {
				testkit.Must(t, os.WriteFile(expected, []byte(got), 0o644))
			}
			if got != read(expected) || !system.Loaded(t.Context(), job) {
				t.Errorf("not loaded, or not as in %s:\n%s", expected, got)
			}
			for range 2 {
				testkit.Must(t, system.Disable(t.Context(), job))
			}
			for path := range system.Files(job) {
				if read(path) != "" {
					t.Errorf("%s is left", path)
				}
			}
			if system.Loaded(t.Context(), job) {
				t.Error("still loaded")
			}
		})
	}
}

func TestCronKeepsTheUsersOwnLines(t *testing.T) {
	dir, job := fakes(t)
	const own = "MAILTO=dev@example.com\n\n0 3 * * * backup\n"
	testkit.WriteFiles(t, dir, map[string]string{"table": own})
	for range 2 {
		testkit.Must(t, Cron.Enable(t.Context(), job))
	}
	if got := read(filepath.Join(dir, "table")); got != own+cronLine(job) {
		t.Error(got)
	}
	testkit.Must(t, Cron.Disable(t.Context(), job))
	t.Setenv("BROKEN", "1")
	if Cron.Enable(t.Context(), job) == nil || read(filepath.Join(dir, "table")) != own {
		t.Error("a table that could not be read was replaced")
	}
	if Pick(t.Context(), "linux") != Cron {
		t.Error("without a systemd user session, cron is not picked")
	}
}

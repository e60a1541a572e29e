package releases_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/sys/notekey"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/releases"
	"bailiff/internal/team/release"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

func TestPublishing(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		options := court.Options{Database: newDatabase(), Modules: []court.Module{releases.Module()}}
		c := courttest.Open(t, options)
		key, err := notekey.Ensure(filepath.Join(t.TempDir(), "key"), release.KeyName)
		testkit.Must(t, err)
		program := func(version string) string { return strings.Repeat("\x00\xff"+version, 400_000) }
		sign := func(version string) string {
			dir := t.TempDir()
			testkit.WriteFiles(t, dir, map[string]string{"windows-arm64/bailiff.exe": program(version), "windows-arm64/bailiff-hook.exe": "hook", "checksums.txt": "other"})
			_, err := release.SignFolder(dir, version, key)
			testkit.Must(t, err)
			return dir
		}
		tampered := sign("5.0.0")
		testkit.WriteFiles(t, tampered, map[string]string{"windows-arm64/bailiff-hook.exe": "other"})
		for _, step := range []struct{ dir, key, want string }{
			{sign("1.0.0"), "", "--release-key"}, {sign("1.0.0"), key.Public, ""}, {sign("1.0.0"), "", ""}, {sign("2.0.0"), "", ""},
			{sign("1.5.0"), "", "no machine goes back"}, {tampered, "", "not the file that was signed"}, {sign("3.0.0"), "", ""},
		} {
			if _, err := releases.Publish(t.Context(), c.DB, step.dir, step.key); (err == nil) != (step.want == "") || err != nil && !strings.Contains(err.Error(), step.want) {
				t.Fatalf("want %q: %v", step.want, err)
			}
		}
		replica := courttest.Open(t, options).Client(nil)
		for version, served := range map[string]bool{"1.0.0": false, "2.0.0": true, "3.0.0": true, "5.0.0": false} {
			var got []byte
			err := replica.Do(t.Context(), http.MethodGet, release.FilesPath+record.Sum([]byte(program(version))).String(), nil, &got)
			if (string(got) == program(version)) != served {
				t.Errorf("the program of %s: %v", version, err)
			}
		}
	})
}

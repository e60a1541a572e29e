package seal

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/testkit"
)

func readBack(t *testing.T, im *Image) {
	t.Helper()
	_, err := exec.LookPath("skopeo")
	testkit.Need(t, err == nil, "skopeo is not installed")
	dir := t.TempDir()
	archive := filepath.Join(dir, "judge.tar")
	testkit.Must(t, im.Save(archive))
	// Copying checks every blob against its digest and size.
	for _, args := range [][]string{{"copy", "-q", "oci-archive:" + archive, "dir:" + filepath.Join(dir, "copy")}, {"inspect", "--format", "{{.Digest}}", "oci-archive:" + archive}} {
		out, err := exec.Command("skopeo", append([]string{"--insecure-policy", "--tmpdir", dir}, args...)...).CombinedOutput()
		if err != nil || args[0] == "inspect" && strings.TrimSpace(string(out)) != im.Digest {
			t.Fatalf("skopeo %s said %s (%v); the digest is %s", args[0], out, err, im.Digest)
		}
	}
}

// If this fails, every committed seal stops matching.
func TestTheImageOfGivenBytesNeverChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "any name")
	testkit.Must(t, os.WriteFile(path, []byte("a judge\n"), 0o600))
	im, err := compose(path, "linux/amd64")
	if err != nil || im.Digest != "sha256:7f40de8fdf21f08608a07423404d3186600fcbed9a0039e66722b9b7756a363d" {
		t.Fatalf("%+v, %v", im, err)
	}
	readBack(t, im)
}

func TestTwoBuildsInDifferentFoldersGiveOneDigest(t *testing.T) {
	if os.Getenv("BAILIFF_TEST_ALL") != "1" || testing.Short() {
		t.Skip("skipped: building Bailiff twice needs BAILIFF_TEST_ALL=1")
	}
	elsewhere := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum", "checker", "cmd", "internal", "record"} {
		testkit.Must(t, exec.Command("cp", "-R", filepath.Join(testkit.Root(), name), elsewhere).Run())
	}
	first, err := Build(t.Context(), testkit.Root(), "linux/amd64", t.TempDir())
	testkit.Must(t, err)
	t.Setenv("GOFLAGS", "-tags=netgo -gcflags=-N")
	t.Setenv("GOAMD64", "v3")
	second, err := Build(t.Context(), elsewhere, "linux/amd64", t.TempDir())
	testkit.Must(t, err)
	if first.Digest != second.Digest {
		t.Fatalf("%s and %s", first.Digest, second.Digest)
	}
	readBack(t, second)
}

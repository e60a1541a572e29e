package seal

import (
	"context"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

// Version is the format version of a seal file.
const Version = 1

// FileName is the seal's name at the top of a repository.
const FileName = "judge.seal"

// Seal is what a project commits: the digest, and what it takes to derive it again.
type Seal struct {
	Version  int    `json:"version"`
	Digest   string `json:"digest"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Read returns the seal in a file.
func Read(path string) (s Seal, err error) {
	data, err := files.Read(path, 1<<16)
	if err != nil {
		return s, err
	}
	err = json.Unmarshal([]byte(files.Text(data)), &s)
	switch {
	case s.Version > Version:
		return s, &record.NewerError{What: path, Version: s.Version}
	case err != nil || s.Version < 1 || !strings.HasPrefix(s.Digest, "sha256:") || !strings.Contains(s.Platform, "/"):
		return s, errors.Join(fmt.Errorf("%s is not a seal", path), err)
	}
	return s, nil
}

// Write stores the seal in a file.
func (s Seal) Write(path string) error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(path, append(data, '\n'), 0o644)
}

// Seal returns the image's seal.
func (im *Image) Seal() (Seal, error) {
	info, err := buildinfo.ReadFile(im.program)
	if err != nil {
		return Seal{}, err
	}
	return Seal{Version, im.Digest, info.GoVersion, im.platform}, nil
}

// Save writes the image to a file, as an OCI archive.
func (im *Image) Save(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(im.writeArchive(f), f.Close())
}

// IsSource reports whether dir is the top of Bailiff's own source.
func IsSource(dir string) bool {
	data, err := files.Read(filepath.Join(dir, "go.mod"), 1<<20)
	return err == nil && modfile.ModulePath(data) == "bailiff"
}

// Build compiles the source into the folder out, and returns the program's
// image. Nothing of the source's path, its history or the caller's Go settings gets in.
func Build(ctx context.Context, source, platform, out string) (*Image, error) {
	if !IsSource(source) {
		return nil, fmt.Errorf("%s is not Bailiff's source", source)
	}
	program := filepath.Join(out, "bailiff")
	system, arch, _ := strings.Cut(platform, "/")
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", program, "./cmd/bailiff")
	cmd.Dir = source
	// Each setting that changes the output is pinned.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch, "GOFLAGS=-mod=readonly", "GOWORK=off",
		"GOAMD64=v1", "GOARM64=v8.0", "GOFIPS140=off", "GOEXPERIMENT=")
	if said, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building %s: %w\n%s", source, err, said)
	}
	return compose(program, platform)
}

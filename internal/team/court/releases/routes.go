package releases

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"time"

	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/release"
	"bailiff/record"
)

//go:embed install.sh
var installScript string

const (
	plainText = "text/plain; charset=utf-8"
	// For this long, every download of a file shares one copy of it in memory.
	keepLoaded = 5 * time.Minute
)

// shelf serves the published release.
type shelf struct {
	*court.Court

	mu     sync.Mutex
	loaded map[record.Hash][]byte
}

// Versions is /version.json.
type Versions struct {
	Court         string      `json:"court"` // the server's own release
	Mandate       string      `json:"mandate"`
	MandateSHA256 record.Hash `json:"mandate_sha256"`
	Release       *Published  `json:"release,omitempty"`
}

func (s *shelf) routes() []court.Route {
	return []court.Route{
		court.Handle("GET "+release.ManifestPath, "The published release's manifest, signed by the release key", court.Public,
			func(ctx context.Context, _ *court.Call, _ court.None) (court.Raw, error) {
				p, err := current(ctx, s.DB)
				return court.Raw{Type: plainText, Body: []byte(p.signed)}, err
			}),
		court.Handle("GET "+release.FilesPath+"{sha256}", "A file of a release", court.Public, s.file),
		court.Handle("GET /version.json", "The versions of the Court, the mandate and the published release", court.Public, s.versions),
		court.Handle("GET /mandate.md", "The clauses that every mandate shares", court.Public,
			func(context.Context, *court.Call, court.None) (court.Raw, error) {
				return court.Raw{Type: "text/markdown; charset=utf-8", Body: []byte(mandate.Clauses)}, nil
			}),
		court.Handle("GET /install.sh", "A script that installs the published release and joins this Court", court.Public, s.script),
	}
}

func (s *shelf) file(ctx context.Context, call *court.Call, _ court.None) (court.Raw, error) {
	hash, err := record.ParseHash(call.PathValue("sha256"))
	if err != nil {
		return court.Raw{}, courtapi.NotFound("no release has that file")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	data := s.loaded[hash]
	if data == nil {
		if data, err = load(ctx, s.DB, hash); err != nil {
			return court.Raw{}, err
		}
		if s.loaded == nil {
			s.loaded = map[record.Hash][]byte{}
		}
		s.loaded[hash] = data
		time.AfterFunc(keepLoaded, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.loaded, hash)
		})
	}
	return court.Raw{Type: "application/octet-stream", Body: data, Immutable: true}, nil
}

func (s *shelf) versions(ctx context.Context, _ *court.Call, _ court.None) (Versions, error) {
	v := Versions{Court: release.Version, Mandate: mandate.Version, MandateSHA256: record.Sum([]byte(mandate.Clauses))}
	p, err := current(ctx, s.DB)
	if courtapi.Is(err, courtapi.CodeNotFound) {
		return v, nil
	}
	v.Release = &p
	return v, err
}

func (s *shelf) script(ctx context.Context, _ *court.Call, _ court.None) (court.Raw, error) {
	key, err := court.StoredKey(ctx, s.DB)
	if err != nil {
		return court.Raw{}, err
	}
	p, err := current(ctx, s.DB)
	var hashes strings.Builder
	for _, f := range p.Files {
		fmt.Fprintf(&hashes, "\t%s/%s) echo %s ;;\n", f.Platform, f.Program, f.SHA256)
	}
	text := strings.NewReplacer(
		"@COURT@", plain.ShellWord(s.URL), "@COURT_KEY@", plain.ShellWord(key), "@RELEASE_KEY@", plain.ShellWord(p.Key),
		"@FILES@", release.FilesPath, "\t# @HASHES@\n", hashes.String(),
	).Replace(installScript)
	return court.Raw{Type: plainText, Body: []byte(text)}, err
}

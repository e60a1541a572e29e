package store

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"bailiff/record"
)

// issue is a line of seeds.jsonl.
type issue struct {
	Version int      `json:"version"`
	ID      string   `json:"id"`
	World   string   `json:"world"`
	KeyedBy string   `json:"keyed_by"` // the world's version
	Keys    []uint64 `json:"keys"`     // the values that the world generates from
}

func (s Store) issues() (issues []issue, err error) {
	lines, _, err := readChain(s.path("seeds.jsonl"))
	for _, line := range lines {
		var i issue
		switch err := json.Unmarshal(line.Body, &i); {
		case line.Kind == record.KindRepair:
		case i.Version > Version:
			return nil, &record.NewerError{What: s.path("seeds.jsonl"), Version: i.Version}
		case err != nil || i.KeyedBy == "":
			return nil, fmt.Errorf("%s: line %d is not a seed record that names the version that keyed it", s.path("seeds.jsonl"), line.Seq)
		default:
			issues = append(issues, i)
		}
	}
	return issues, err
}

// Seeds returns a request's first n seeds, issuing those it does not have yet.
// They are odd, secret, and never issued twice for a world. Training seeds are
// the even numbers, in order.
func (s Store) Seeds(r Request, n int) (seeds []uint64, err error) {
	if r.Training {
		for i := range uint64(n) {
			seeds = append(seeds, 2*i)
		}
		return seeds, nil
	}
	err = s.locked(func() error {
		issues, err := s.issues()
		if err != nil {
			return err
		}
		used := map[uint64]bool{}
		for _, i := range issues {
			if i.World != r.World.Name {
				continue
			}
			if i.ID == r.ID {
				seeds = append(seeds, i.Keys...)
			}
			for _, key := range i.Keys {
				used[key] = true
			}
		}
		had, space := len(seeds), uint64(1)<<r.World.SeedBits
		if uint64(len(used)+max(n-had, 0)) > space/4 {
			return fmt.Errorf("the world %s has too few unused seeds left in its %d bits", r.World.Name, r.World.SeedBits)
		}
		for len(seeds) < n {
			var random [8]byte
			_, _ = rand.Read(random[:]) // never fails
			if key := binary.BigEndian.Uint64(random[:])%space | 1; !used[key] {
				used[key], seeds = true, append(seeds, key)
			}
		}
		for keys := range slices.Chunk(seeds[had:], 10_000) {
			if err := appendLine(s.path("seeds.jsonl"), "seeds", issue{Version, r.ID, r.World.Name, r.World.Version, keys}, true); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return seeds[:n], nil
}

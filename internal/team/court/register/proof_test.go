package register

import (
	"slices"
	"testing"

	"bailiff/record"
)

func TestProverAgreesWithTlog(t *testing.T) {
	var tree record.Tree
	for size := int64(1); size <= 140; size++ {
		if err := tree.Add([]byte{byte(size)}); err != nil {
			t.Fatal(err)
		}
		p, err := newProver(size, &tree)
		if err != nil {
			t.Fatal(err)
		}
		for leaf := range size {
			got, err := p.prove(leaf)
			if want, _ := tree.ProveLine(size, leaf+1); err != nil || !slices.Equal(got, want) {
				t.Fatalf("leaf %d of %d: got %v (%v), want %v", leaf, size, got, err, want)
			}
		}
	}
}

package record

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// BrokenError names the first place where a chain is not what was recorded.
type BrokenError struct {
	Line    int64
	Problem string // a sentence that names the line
}

func (e *BrokenError) Error() string { return e.Problem }

func broken(line int64, format string, args ...any) error {
	return &BrokenError{line, fmt.Sprintf(format, append([]any{line}, args...)...)}
}

// Sealed is a checkpoint whose signature the caller has checked.
type Sealed struct {
	Checkpoint
	Prev Hash // see Seal.Prev; zero if unknown
}

// Verified describes a sound chain.
type Verified struct {
	Head
	Sealed int64 // lines after this one are under no checkpoint yet
	Pruned int64 // lines up to this one were deleted under a sealed prune line
	Tree   *Tree
}

// Verify reads a chain once and checks that each line follows the one before,
// and that every checkpoint holds. A fault is a *BrokenError.
func Verify(r io.Reader, seals ...Sealed) (Verified, error) {
	buffered := bufio.NewReaderSize(r, MaxLine+1)
	head, tree := origin(buffered)
	v, err := VerifyFrom(buffered, head, tree, seals...)
	v.Pruned = head.Seq
	if err == nil && v.Pruned > 0 && v.Sealed <= v.Pruned {
		err = broken(1, "lines %d to %d were removed, and the line that says they were pruned is not sealed", v.Pruned)
	}
	return v, err
}

// VerifyFrom is Verify for the lines that follow head, whose tree is given.
// Checkpoints that end before head are not checked.
func VerifyFrom(r io.Reader, head Head, tree *Tree, seals ...Sealed) (Verified, error) {
	v := Verified{Head: head, Tree: tree}
	seals = slices.DeleteFunc(slices.Clone(seals), func(s Sealed) bool { return s.Size < max(head.Seq, 1) })
	slices.SortStableFunc(seals, func(a, b Sealed) int { return cmp.Compare(a.Size, b.Size) })

	var last Line // the line at v.Head
	var before Hash
	var unlinked bool // last does not name before; the next line shows which of the two changed
	for raw, err := range Lines(r) {
		n := v.Seq + 1
		if errors.Is(err, bufio.ErrTooLong) {
			return v, broken(n, "line %d is too long to be a record line")
		} else if err != nil {
			return v, err
		}
		line, err := Parse(raw)
		switch {
		case unlinked:
			return v, blameLink(v.Seq, err == nil && line.Seq == n && line.Prev != v.Hash)
		case err != nil || !json.Valid(line.Body):
			return v, broken(n, "line %d was changed: it is not a record line")
		case line.Seq != n:
			return v, broken(n, "line %d was removed, moved or renumbered: the line in its place says it is %d", line.Seq)
		}
		unlinked = line.Prev != v.Hash
		last, before = line, v.Hash
		v.Head = Head{n, Sum(raw), v.Offset + int64(len(raw)) + 1}
		if err := tree.Add(raw); err != nil {
			return v, err
		}
	}
	if unlinked {
		sealedOther := slices.ContainsFunc(seals, func(s Sealed) bool { return s.Size == v.Seq && s.Prev == before })
		return v, blameLink(v.Seq, sealedOther)
	}
	return v, v.checkSeals(seals, last.Prev)
}

// blameLink reports that line n does not name the line before it.
func blameLink(n int64, itself bool) error {
	if itself || n == 1 {
		return broken(n, "line %d was changed: it does not name the hash of the line before it")
	}
	return broken(n-1, "line %d was changed: line %d names a different hash for it", n)
}

// checkSeals checks sorted seals against a chain whose links are sound.
func (v *Verified) checkSeals(seals []Sealed, lastPrev Hash) error {
	for _, s := range seals {
		switch {
		case v.Seq == 0:
			return broken(1, "the chain was deleted or emptied: lines %d to %d were sealed", seals[len(seals)-1].Size)
		case s.Size > v.Seq:
			return broken(v.Seq+1, "the chain was cut off: lines %d to %d were sealed and are gone", seals[len(seals)-1].Size)
		}
		root, err := v.Tree.Root(s.Size)
		switch {
		case err != nil:
			return err
		case root == s.Root:
			v.Sealed = s.Size
		case s.Size <= v.Sealed+1 || s.Size == v.Seq && s.Prev == lastPrev:
			return broken(s.Size, "line %d was changed: it is not the line that was sealed")
		default:
			return broken(v.Sealed+1, "the chain was rewritten: lines %d to %d link up, but are not the ones that were sealed", s.Size)
		}
	}
	return nil
}

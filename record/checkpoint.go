package record

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// Checkpoint commits to the first Size entries of a chain or a register. Its
// text is a C2SP tlog-checkpoint, and it travels as a C2SP signed note:
//
//	bailiff/chain/codex:01a2d4f5
//	42
//	CsUYapGGPo4dkMgIAUqom/Xajj7h2fB2MPA3j2jxq2I=
//
//	— dev-codex Az3grlgtzPICa5OS8npVmf1Myq/5IZniMp+ZJurmRDeOoRDe4URYN7u5/Zhcyv2q1gGzGku9nTo+zyWE+xeMcTOAYQ8=
type Checkpoint struct {
	Origin string
	Size   int64
	Root   tlog.Hash
}

// OriginPrefix starts the origin of every chain's checkpoints. The chain's ref follows it.
const OriginPrefix = "bailiff/chain/"

const maxNote = 16 << 10

func (c Checkpoint) String() string { return fmt.Sprintf("%s\n%d\n%s\n", c.Origin, c.Size, c.Root) }

// Sign returns the checkpoint as a signed note.
func (c Checkpoint) Sign(signers ...note.Signer) (string, error) {
	signed, err := note.Sign(&note.Note{Text: c.String()}, signers...)
	return string(signed), err
}

// ErrUnknownKey reports a note that none of the given keys signed.
var ErrUnknownKey = errors.New("it is not signed by a known key")

// OpenCheckpoint reads a signed note that one of keys, given in the signed-note
// verifier form, must have signed.
func OpenCheckpoint(signed string, keys ...string) (Checkpoint, error) {
	c, err := PeekCheckpoint(signed)
	if err != nil {
		return Checkpoint{}, err
	}
	for _, key := range keys {
		verifier, err := note.NewVerifier(key)
		if err != nil {
			return Checkpoint{}, fmt.Errorf("key %.80q: %w", key, err)
		}
		_, err = note.Open([]byte(signed), note.VerifierList(verifier))
		if _, other := errors.AsType[*note.UnverifiedNoteError](err); !other {
			return c, err
		}
	}
	return Checkpoint{}, ErrUnknownKey
}

// PeekCheckpoint reads a signed note's checkpoint without checking who signed it.
func PeekCheckpoint(signed string) (Checkpoint, error) {
	text, _, _ := strings.Cut(signed, "\n\n— ")
	if fields := strings.Split(text, "\n"); len(signed) <= maxNote && len(fields) == 3 && fields[0] != "" {
		size, _ := strconv.ParseInt(fields[1], 10, 64)
		root, _ := tlog.ParseHash(fields[2])
		// Writing it again refuses every other spelling, and so every parse error.
		if c := (Checkpoint{fields[0], size, root}); size >= 0 && c.String() == text+"\n" {
			return c, nil
		}
	}
	return Checkpoint{}, errors.New("it is not a checkpoint")
}

// Extends checks that c's entries begin with old's. Any checkpoint extends one of size 0.
func (c Checkpoint) Extends(old Checkpoint, proof tlog.TreeProof) error {
	if old.Size == 0 {
		return nil
	}
	if c.Origin != old.Origin || tlog.CheckTree(proof, c.Size, c.Root, old.Size, old.Root) != nil {
		return fmt.Errorf("the checkpoint of size %d does not extend the one of size %d", c.Size, old.Size)
	}
	return nil
}

// Includes checks that entry is at index, counted from 0, under c.
func (c Checkpoint) Includes(index int64, entry []byte, proof tlog.RecordProof) error {
	if tlog.CheckRecord(proof, c.Size, c.Root, index, tlog.RecordHash(entry)) != nil {
		return errors.New("the proof does not lead to the checkpoint")
	}
	return nil
}

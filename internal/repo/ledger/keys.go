package ledger

import (
	"fmt"
	"slices"
	"sort"
)

// keyTable holds every declaration ever made, so that it can answer for any anchor.
type keyTable struct {
	history map[string][]declared // by id, oldest first
	owners  map[string]string     // the id of each public key
	holders int                   // how many keys now have the power "key"
}

type declared struct {
	Declaration
	line int64
	key  *publicKey
}

// Can reports whether the key may sign this kind of entry.
func (d Declaration) Can(kind string) bool { return slices.Contains(d.Powers, kind) }

// at returns id's declaration after a line of the key file.
func (t *keyTable) at(id string, line int64) (declared, bool) {
	history := t.history[id]
	n := sort.Search(len(history), func(i int) bool { return history[i].line > line })
	if n == 0 {
		return declared{}, false
	}
	return history[n-1], true
}

// apply enters one line's declarations. It says why they are bad, or returns "".
func (t *keyTable) apply(line int64, declarations ...Declaration) string {
	for _, d := range declarations {
		key, valid := parseKey(d.Pubkey)
		old, known := t.at(d.ID, line)
		switch owner := t.owners[d.Pubkey]; {
		case !valid:
			return fmt.Sprintf("the public key of %s is not a valid point", d.ID)
		case owner != "" && owner != d.ID:
			return fmt.Sprintf("the public key of %s has been declared as %s", d.ID, owner)
		case known && old.line == line:
			return fmt.Sprintf("%s is declared twice", d.ID)
		case known && old.Principal != d.Principal:
			return fmt.Sprintf("%s belongs to %s, and cannot pass to another principal", d.ID, old.Principal)
		}
		if old.Can("key") {
			t.holders--
		}
		if d.Can("key") {
			t.holders++
		}
		t.owners[d.Pubkey], t.history[d.ID] = d.ID, append(t.history[d.ID], declared{d, line, key})
	}
	if t.holders == 0 {
		return "no key would be left that can declare keys"
	}
	return ""
}

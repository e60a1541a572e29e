package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/yuin/goldmark"

	"bailiff/internal/team/court/law"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

func (t *team) law(v visit) (*page, error) {
	book, err := t.court.Law(v.Context())
	if err != nil {
		return nil, err
	}
	inForce := book.InForce(t.now())
	id, version := v.FormValue("id"), int(number(v.Request, "version"))
	from := inForce
	if version > 0 {
		from = book
	}
	at := slices.IndexFunc(from, func(i law.Instrument) bool { return (id == "" || i.ID == id) && (version == 0 || i.Version == version) })
	if at < 0 {
		return nil, courtapi.NotFound("This Court has no such instrument.")
	}
	shown := from[at]
	var text bytes.Buffer
	err = goldmark.Convert([]byte(shown.Text), &text) // which leaves out raw HTML and script links
	return &page{Name: "law", Title: shown.Title, Tab: "/law", Data: data{
		"InForce": inForce, "Shown": shown, "Text": template.HTML(text.String()),
		"Versions": slices.DeleteFunc(slices.Clone(book), func(i law.Instrument) bool { return i.ID != shown.ID }),
	}}, err
}

// checked is a valid receipt, and the lines that come proved with it.
type checked struct {
	record.Receipt
	Size int64 // of the register, at the checkpoint
	Rows []*row
}

// receipt checks what is pasted. It shows nothing that the reader did not bring, so anyone may use it.
func (t *team) receipt(v visit) (*page, error) {
	keys, err := t.court.Keys(v.Context(), t.court.DB)
	if err != nil {
		return nil, err
	}
	text := typed(v.Request, "receipt")
	p := &page{Name: "receipt", Title: "Check a receipt", Tab: "/receipt", Data: data{"Text": text, "Key": keys.Newest()}}
	if v.Method != http.MethodPost {
		return p, nil
	}
	all, elsewhere, err := checkPasted(text, keys.All)
	if err != nil {
		return p.refused(err)
	}
	p.Data["Checked"], p.Data["Elsewhere"] = all, elsewhere
	return p, nil
}

// pasted is any one thing that Bailiff prints or stores with a receipt in it:
// a receipt, the API's answer, a line of seals.jsonl, or a proof.
type pasted struct {
	record.Bundle
	Leaf     *record.Leaf     `json:"leaf"`
	Receipt  *record.Receipt  `json:"receipt"`
	Receipts []record.Receipt `json:"receipts"`
}

const maxPasted = 200

// checkPasted takes those things alone, in an array or one on each line. elsewhere
// counts the receipts from other registers, which `bailiff court receipt` lists beside this Court's.
func checkPasted(text string, keys []string) (all []checked, elsewhere int, err error) {
	found, err := readPasted(text, keys)
	if err != nil {
		return nil, 0, err
	}
	for _, c := range found {
		if len(found) > 1 && !strings.HasPrefix(c.Checkpoint, courtapi.Origin(keys[0])+"\n") {
			elsewhere++
			continue
		}
		checkpoint, err := c.Verify(keys...)
		if err != nil {
			return nil, 0, fmt.Errorf("the receipt is not valid: %w", err)
		}
		c.Size = checkpoint.Size
		all = append(all, c)
	}
	if len(all) == 0 {
		return nil, 0, errors.New("none of those receipts is from this Court")
	}
	return all, elsewhere, nil
}

var errNoReceipt = errors.New("that is not a receipt or a proof: paste all that `bailiff court receipt --json` or `bailiff prove` printed")

func readPasted(text string, keys []string) (found []checked, err error) {
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			return nil, errNoReceipt
		}
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) != nil {
			items = []json.RawMessage{raw}
		}
		for _, item := range items {
			more, err := readItem(item, keys)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
			if len(found) > maxPasted {
				return nil, fmt.Errorf("the page checks at most %d receipts at a time", maxPasted)
			}
		}
	}
	if len(found) == 0 {
		return nil, errNoReceipt
	}
	return found, nil
}

func readItem(raw json.RawMessage, keys []string) (found []checked, err error) {
	var p pasted
	var alone record.Receipt
	switch {
	case json.Unmarshal(raw, &p) != nil:
	case len(p.Lines) > 0:
		_, lines, err := p.Verify(keys...)
		if err != nil {
			return nil, fmt.Errorf("the proof is not valid: %w", err)
		}
		var proved timeline
		proved.add(lines...)
		proved.finish(&proved, allSealed)
		return []checked{{Receipt: *p.Seal.Receipt, Rows: proved.Rows}}, nil
	case p.Receipt != nil:
		return []checked{{Receipt: *p.Receipt}}, nil
	case p.Leaf != nil && json.Unmarshal(raw, &alone) == nil:
		return []checked{{Receipt: alone}}, nil
	case len(p.Receipts) > 0:
		for _, receipt := range p.Receipts {
			found = append(found, checked{Receipt: receipt})
		}
		return found, nil
	}
	return nil, errNoReceipt
}

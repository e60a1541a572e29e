package link

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/court/law"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

func lawPath(h home.Home, courtKey string, name string) string {
	return filepath.Join(courtDir(h, courtKey), "law", name)
}

// textFile names a version's file by its hash too, so that no text ever replaces another.
func textFile(i law.Instrument) string {
	return fmt.Sprintf("%s@%d-%.12s.md", home.SafeName(i.ID), i.Version, i.SHA256)
}

// Law returns every version of the law that the machine holds, with no call to
// a Court: the joined Court's as last adopted, or else what comes with Bailiff.
func Law(h home.Home) (law.Book, error) {
	state, err := ReadState(h)
	if err != nil || state.Joined == nil {
		return law.Builtin(), err
	}
	key := state.Joined.Key
	book, err := heldIndex(h, state.Joined)
	if errors.Is(err, fs.ErrNotExist) {
		return law.Builtin(), nil
	}
	for i := 0; err == nil && i < len(book); i++ {
		book[i].Text, err = heldText(h, key, book[i])
	}
	if err != nil {
		return nil, fmt.Errorf("the law held on this machine is damaged, and `bailiff law update` fetches it again: %w", err)
	}
	return book, nil
}

func heldIndex(h home.Home, m *Membership) (law.Book, error) {
	signed, err := files.Read(lawPath(h, m.Key, "index"), 16<<20)
	if err != nil {
		return nil, err
	}
	return law.OpenIndex(signed, m.AllKeys()...)
}

func heldText(h home.Home, courtKey string, i law.Instrument) (string, error) {
	path := lawPath(h, courtKey, textFile(i))
	text, err := files.Read(path, law.MaxText)
	if err == nil && record.Sum(text) != i.SHA256 {
		err = fmt.Errorf("%s is not the text that the Court signed for", path)
	}
	return string(text), err
}

// refreshLaw adopts the Court's index once every text in it is held, and never one that drops a version.
func (l *Link) refreshLaw(ctx context.Context) error {
	client := l.remote(nil)
	var signed []byte
	if err := client.Do(ctx, http.MethodGet, courtapi.V1+"/instruments/manifest", nil, &signed); err != nil {
		return err
	}
	var book law.Book
	err := client.WithNewestKey(ctx, func(key string) (err error) {
		book, err = law.OpenIndex(signed, key)
		return err
	})
	if err != nil {
		return err
	}
	held, _ := heldIndex(l.Home, l.state.Joined) // one that is missing or damaged is replaced
	for _, was := range held {
		if !slices.ContainsFunc(book, func(i law.Instrument) bool { return i.ID == was.ID && i.Version >= was.Version }) {
			return fmt.Errorf("its index lacks version %d of %s, which this machine holds and keeps", was.Version, was.Title)
		}
	}
	save := func(name string, data []byte) error {
		return l.Home.Into(lawPath(l.Home, client.CourtKey, name), func(path string) error { return files.Write(path, data, 0o600) })
	}
	for _, i := range book {
		if _, err := heldText(l.Home, client.CourtKey, i); err == nil {
			continue
		}
		var text []byte
		target := fmt.Sprintf("%s/instruments/%s?version=%d", courtapi.V1, url.PathEscape(i.ID), i.Version)
		if err := client.Do(ctx, http.MethodGet, target, nil, &text); err != nil {
			return err
		} else if record.Sum(text) != i.SHA256 {
			return fmt.Errorf("version %d of %s is not the text that its index signs for", i.Version, i.Title)
		}
		if err := save(textFile(i), text); err != nil {
			return err
		}
	}
	if err := save("index", signed); err != nil {
		return err
	}
	for _, i := range book {
		if len(held) > 0 && !slices.ContainsFunc(held, func(was law.Instrument) bool { return was.ID == i.ID && was.Version >= i.Version }) {
			err = errors.Join(err, l.Home.Alert("law-"+i.ID, fmt.Sprintf("The Court has published version %d of %s, in force from %s: bailiff law --all",
				i.Version, i.Title, i.From.Format(time.DateOnly))))
		}
	}
	return err
}

package launchd

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestReload(t *testing.T) {
	for name, c := range map[string]struct {
		loaded, bootoutFails, badFile bool
		ending                        time.Duration // how long the old job takes to go
		fails                         bool
		within                        time.Duration
	}{
		"no earlier job":            {},
		"the old job lingers":       {loaded: true, ending: 20 * time.Second, within: 21 * time.Second},
		"bootout is in progress":    {loaded: true, bootoutFails: true, ending: time.Second, within: 2 * time.Second},
		"the old job never goes":    {loaded: true, ending: time.Hour, fails: true, within: patience + time.Second},
		"a bad file is not retried": {badFile: true, fails: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			run := func(_ context.Context, argv ...string) error {
				there := c.loaded && time.Since(start) < c.ending
				works := map[string]bool{"bootout": there && !c.bootoutFails, "print": there, "bootstrap": !there && !c.badFile}
				if !works[argv[1]] {
					return errors.New("5: Input/output error")
				}
				return nil
			}
			if err := Reload(t.Context(), run, "system", "clerk", "clerk.plist"); (err != nil) != c.fails || time.Since(start) > c.within {
				t.Errorf("%s: %v after %s", name, err, time.Since(start))
			}
		})
	}
}

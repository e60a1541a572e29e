package launcher

import "errors"

// Decode reads the payload of the hook that name runs for its event native.
// With an error it still returns what those two names tell.
func Decode(name Name, native, _ string, _ func(string) string) (*Event, error) {
	return &Event{Launcher: name, Native: native}, errors.New("not built yet")
}

// Encode returns what the hook prints for d. It is empty for the zero Decision.
func Encode(*Event, Decision) []byte { return nil }

// Hears reports whether Decision.Context reaches the model from this event.
func Hears(*Event) bool { return true }

// StandsAside reports whether another registration of our hook records this event.
func StandsAside(*Event) bool { return false }

package repo

import (
	"fmt"
	"time"
)

// Duration is a setting such as "90s". It is a struct so that a bare number is refused, not read as nanoseconds.
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration <= 0 {
		return fmt.Errorf(`%s is not a length of time, such as "90s" or "30m"`, text)
	}
	return nil
}

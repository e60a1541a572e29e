package command

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Duration is a flag or argument such as 30m, 12h, 7d or 2w.
type Duration time.Duration

// Set implements pflag.Value.
func (d *Duration) Set(text string) error {
	value, err := time.ParseDuration(text)
	for suffix, unit := range map[string]time.Duration{"d": day, "w": 7 * day} {
		if digits, ok := strings.CutSuffix(text, suffix); ok {
			var n uint64
			n, err = strconv.ParseUint(digits, 10, 13)
			value = time.Duration(n) * unit
		}
	}
	if err != nil || value < 0 {
		return fmt.Errorf("%q is not a length of time, such as 30m, 12h or 7d", text)
	}
	*d = Duration(value)
	return nil
}

func (d *Duration) String() string {
	if value := time.Duration(*d); value%day != 0 {
		return value.String()
	}
	return strconv.Itoa(int(time.Duration(*d)/day)) + "d"
}

// Type implements pflag.Value.
func (*Duration) Type() string { return "duration" }

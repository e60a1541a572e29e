package shared

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io"
	"os"
	"slices"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// Which registrations a launcher really runs cannot be read from its settings: policy, trust and flags
// all have a say. So each hook notes the event in one small file, and the first to do so answers.
const (
	window    = 40 * time.Second // in which another hook can get the same event, if they run one after another
	sightings = 256              // that the file holds
	width     = 32               // of each, in bytes
)

// A sighting says that one source got one event.
type sighting struct {
	at            time.Time
	event, source uint64
	answered      bool
}

// claim notes that source got the event, and reports whether no other source has answered it.
func claim(h home.Home, source string, e *launcher.Event, now func() time.Time) (first bool, err error) {
	this := sighting{source: hash(source)}
	this.event = hash(string(e.Launcher), e.Native, e.Session, e.Helper.ID, e.Source, e.File, e.Prompt, e.Reply, e.Call.ID, e.Call.Tool, e.Call.Input)
	unlock, err := files.Lock(h.Path(home.EventsFile+".lock"), time.Second)
	if err != nil {
		return false, err
	}
	defer unlock()
	f, err := files.Open(h.Path(home.EventsFile), os.O_RDWR)
	if err != nil {
		return false, err
	}
	defer f.Close()
	table := make([]byte, sightings*width)
	if _, err := f.ReadAt(table, 0); err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	this.at = now()
	oldest := 0
	this.answered, oldest = isFirst(table, this)
	_, err = f.WriteAt(this.bytes(), int64(oldest))
	return this.answered, err
}

// isFirst also returns where the oldest sighting is. The same event can really happen again, as when a
// call has no id, so it counts: a source's third sighting is answered unless three answers have been given.
func isFirst(table []byte, this sighting) (first bool, oldest int) {
	seen, answers, place, greatestAge := 0, 0, 0, time.Duration(0)
	for row := range slices.Chunk(table, width) {
		earlier := readSighting(row)
		age := this.at.Sub(earlier.at).Abs() // the clock can be put back
		if age > greatestAge {
			oldest, greatestAge = place, age
		}
		place += width
		if earlier.event != this.event || age > window {
			continue
		}
		if earlier.source == this.source {
			seen++
		}
		if earlier.answered {
			answers++
		}
	}
	return seen >= answers, oldest
}

func readSighting(row []byte) sighting {
	number := func(i int) uint64 { return binary.LittleEndian.Uint64(row[8*i:]) }
	return sighting{time.Unix(0, int64(number(0))), number(1), number(2), number(3) != 0}
}

func (s sighting) bytes() (row []byte) {
	numbers := []uint64{uint64(s.at.UnixNano()), s.event, s.source, 0}
	if s.answered {
		numbers[3] = 1
	}
	for _, number := range numbers {
		row = binary.LittleEndian.AppendUint64(row, number)
	}
	return row
}

func hash(parts ...string) uint64 {
	sum := fnv.New64a()
	for _, part := range parts {
		_, _ = sum.Write(append([]byte(part), 0))
	}
	return sum.Sum64()
}

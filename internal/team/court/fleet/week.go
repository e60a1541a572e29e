package fleet

import (
	"encoding/binary"

	"bailiff/internal/team/courtapi"
)

// WeekDays is how many days, today included, are "the last week".
const WeekDays = 7

// week is one machine's totals on each of its latest days. It is kept in the
// machine's row, so that listing a fleet reads one row for each machine.
type week struct {
	last int64                         // the latest day
	days [WeekDays + 1]courtapi.Counts // the latest first; one to spare, for a machine whose clock is already at tomorrow
}

func (w *week) add(day int64, counts courtapi.Counts) {
	if ahead := day - w.last; ahead > 0 {
		was := w.days
		w.last, w.days = day, [len(w.days)]courtapi.Counts{}
		copy(w.days[min(ahead, int64(len(was))):], was[:])
	}
	if age := w.last - day; age < int64(len(w.days)) {
		w.days[age].Add(counts)
	}
}

// total adds up the week that ends today.
func (w *week) total(today int64) (sum courtapi.Counts) {
	for age, counts := range w.days {
		if w.last-int64(age) > today-WeekDays {
			sum.Add(counts)
		}
	}
	return sum
}

// bytes returns the day and then every count, as varints.
func (w *week) bytes() []byte {
	packed := binary.AppendUvarint(nil, uint64(w.last))
	for i := range w.days {
		for _, n := range w.days[i].Each() {
			packed = binary.AppendUvarint(packed, uint64(*n))
		}
	}
	return packed
}

// Scan reads what bytes wrote. It implements sql.Scanner.
func (w *week) Scan(column any) error {
	packed, _ := column.([]byte)
	next := func() int64 {
		n, size := binary.Uvarint(packed)
		packed = packed[max(size, 0):]
		return int64(n)
	}
	w.last = next()
	for i := range w.days {
		for _, n := range w.days[i].Each() {
			*n = next()
		}
	}
	return nil
}

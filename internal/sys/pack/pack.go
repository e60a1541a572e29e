// Package pack is the encoding of the wall's caches. They are read on every
// call, in a fresh process, where reflection would cost more than the rest of the wall.
package pack

import (
	"encoding/binary"
	"unsafe"
)

// Writer collects values in order.
type Writer []byte

// Number adds a number.
func (w *Writer) Number(n uint64) { *w = binary.AppendUvarint(*w, n) }

// Bool adds each flag.
func (w *Writer) Bool(flags ...bool) {
	for _, flag := range flags {
		*w = append(*w, 0)
		if flag {
			(*w)[len(*w)-1] = 1
		}
	}
}

// String adds each text.
func (w *Writer) String(texts ...string) {
	for _, text := range texts {
		w.Number(uint64(len(text)))
		*w = append(*w, text...)
	}
}

// List adds each list of texts.
func (w *Writer) List(lists ...[]string) {
	for _, list := range lists {
		w.Number(uint64(len(list)))
		w.String(list...)
	}
}

// Reader takes values in the order they were written. Past the end it gives zero values.
type Reader struct{ rest []byte }

// NewReader reads data, which must not change afterwards: the strings share its memory.
func NewReader(data []byte) *Reader { return &Reader{data} }

// Number takes a number.
func (r *Reader) Number() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.rest = r.rest[max(size, 0):]
	return n
}

// Count takes the number of things that follow, which cannot be more than the bytes that are left.
func (r *Reader) Count() int {
	n := r.Number()
	return int(min(n, uint64(len(r.rest))))
}

// Bool takes a flag.
func (r *Reader) Bool() bool { return r.Number() != 0 }

// String takes a text.
func (r *Reader) String() string {
	size := r.Count()
	text := unsafe.String(unsafe.SliceData(r.rest), size)
	r.rest = r.rest[size:]
	return text
}

// List takes a list of texts.
func (r *Reader) List() (list []string) {
	for range r.Count() {
		list = append(list, r.String())
	}
	return list
}

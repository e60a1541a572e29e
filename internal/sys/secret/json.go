package secret

import (
	"bytes"
	"encoding/json"
	"unsafe"
)

// MaskJSON masks each string of a JSON document. If none carries a credential, it returns the document itself.
func MaskJSON(document []byte) []byte {
	var out []byte
	copied := 0
	for at := 0; at < len(document); at++ {
		if document[at] != '"' {
			continue
		}
		end := stringEnd(document, at)
		if masked, changed := maskString(document[at:end]); changed {
			out = append(append(out, document[copied:at]...), masked...)
			copied = end
		}
		at = end - 1
	}
	if out == nil {
		return document
	}
	return append(out, document[copied:]...)
}

// stringEnd returns the place after the closing quote of the string that starts at at.
func stringEnd(document []byte, at int) int {
	for at++; at < len(document) && document[at] != '"'; at++ {
		if document[at] == '\\' {
			at++
		}
	}
	return min(at+1, len(document))
}

// shortestCarrier is the length of the shortest JSON string that can carry a credential: "pw=x".
const shortestCarrier = 6

func maskString(quoted []byte) (masked []byte, changed bool) {
	if len(quoted) < shortestCarrier {
		return nil, false
	}
	text := unsafe.String(&quoted[1], len(quoted)-2) // it is only read, and not kept
	// Most strings are one word, such as a member's name or a hash. With nothing beside it, only its shape can make a word a credential.
	if span(text, inWord) == len(text) && !hasTokenShape(text, "") {
		return nil, false
	}
	if bytes.IndexByte(quoted, '\\') >= 0 {
		var unescaped string
		if json.Unmarshal(quoted, &unescaped) != nil {
			return nil, false
		}
		text = unescaped
	}
	clean := Mask(text)
	if clean == text {
		return nil, false
	}
	masked, _ = json.Marshal(clean) // a string always encodes
	return masked, true
}
